"""People who label through the API as fast as they can, and keep on through any fault."""

import itertools
import threading
import time

import httpx

from halver.store.projects import Role
from tests.support.corpus import is_oil
from tests.support.processes import eventually

QUESTION = "/projects/news/questions/label"


def truth(halver_id):
    return str(int(is_oil(halver_id)))


def label(api, halver_id):
    return api.put(f"{QUESTION}/labels/{halver_id}", json={"label": truth(halver_id)})


def is_idle(api, project="news"):
    return not api.get(f"/projects/{project}").raise_for_status().json()["busy"]


class Annotators:
    """At work for the length of a `with` block. Each one's requests go round the servers."""

    def __init__(self, study, servers, count=3):
        users = [study.add_user(f"Annotator {n}", Role.ANNOTATOR) for n in range(count)]
        self.tokens = [study.secret(user) for user in users]
        self.handed_out = set()
        """Pairs of a document's id and the token that it went to."""
        self.acknowledged = []
        self.beyond_their_answers = []
        """For each pick, the labels that it used less the answers acknowledged before it."""
        self.refusals = []
        self._servers, self._is_over = servers, False
        self._threads = [threading.Thread(target=self._work, args=[t]) for t in self.tokens]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._is_over = True
        for thread in self._threads:
            thread.join()

    def wait_for_answers(self, count):
        goal = len(self.acknowledged) + count
        eventually(lambda: len(self.acknowledged) >= goal)

    def lost(self, study):
        stored = {row["halver_id"]: row["label"] for row in study.export(everything=False)}
        return [each for each in self.acknowledged if stored.get(each) != truth(each)]

    def _work(self, token):
        clients = [server.api(token) for server in self._servers]
        turns = itertools.cycle(clients)
        while not self._is_over:
            answered = len(self.acknowledged)
            if picked := self._insist(lambda: next(turns).post(f"{QUESTION}/next")):
                halver_id = picked.json()["id"]
                self.beyond_their_answers.append(picked.json()["labels_used"] - answered)
                self.handed_out.add((halver_id, token))
                if self._insist(lambda: label(next(turns), halver_id)):  # noqa: B023
                    self.acknowledged.append(halver_id)
            next(turns)  # so that every server gets both kinds of request
        for client in clients:
            client.close()

    def _insist(self, request):
        while not self._is_over:
            try:
                if (reply := request()).is_success:
                    return reply
                self.refusals.append((reply.status_code, reply.json()["detail"]))
            except httpx.TransportError:
                pass
            time.sleep(0.1)
        return None
