"""Short ways to work in both stages of a review, through the API."""

QUESTIONS = "/projects/news/questions"
SCREENING, FULL = f"{QUESTIONS}/label", f"{QUESTIONS}/full"


class Stages:
    def __init__(self, study, web, **settings):
        self.study, self.web, self.api = study, web, web.api()
        stage = {"key": "full", "follows": "label", **settings}
        self.api.post(QUESTIONS, json=stage).raise_for_status()

    def include(self, *positions):
        for position in positions:
            self.study.answer(position, True)

    def next(self, api=None):
        reply = (api or self.api).post(f"{FULL}/next")
        return int(reply.json()["id"]) if reply.status_code == 200 else reply.status_code

    def assess(self, position, label="1", api=None, **more):
        url = f"{FULL}/labels/{position}"
        (api or self.api).put(url, json={"label": label, **more}).raise_for_status()

    def assess_all(self, api=None):
        asked = []
        while (position := self.next(api)) not in (204, 409):
            self.assess(position, api=api)
            asked.append(position)
        return asked

    def counts(self):
        return self.api.get(f"{SCREENING}/prisma").raise_for_status().json()
