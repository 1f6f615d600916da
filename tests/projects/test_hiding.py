import pytest

from halver.store.projects import Role
from tests.support.corpus import stories
from tests.support.web import words

QUESTIONS = "/projects/news/questions"


@pytest.fixture
def api(study, web):
    """The first of two questions has two answers."""
    study.add_texts(stories(4)).configure(prompt="About oil?")
    study.answer(0, "1")
    study.answer(1, "0")
    api = web.api()
    api.post(QUESTIONS, json={"key": "urgent", "prompt": "Is it urgent?"}).raise_for_status()
    return api


def keys(api):
    return [each["key"] for each in api.get(QUESTIONS).json()]


def test_a_hidden_question_is_not_asked_and_keeps_its_answers(study, web, api):
    annotator, first = study.add_user("Annotator", Role.ANNOTATOR), study.question.id
    their_api, their_browser = web.api(annotator), web.browser(annotator)
    api.patch(f"{QUESTIONS}/label", json={"hidden": True}).raise_for_status()
    assert (keys(api), keys(their_api)) == (["label", "urgent"], ["urgent"])
    assert api.post(f"{QUESTIONS}/label/next").status_code == 404
    assert their_api.put(f"{QUESTIONS}/label/labels/2", json={"label": "1"}).status_code == 404
    assert "no longer asked" in their_browser.get(f"/questions/{first}/label").text
    for page in ("/", f"/questions/{first + 1}/label"):
        assert "About oil?" not in words(their_browser.get(page))
    assert study.undo() is None
    assert study.labels() == ["1", "0", "", ""]
    assert api.patch(f"{QUESTIONS}/urgent", json={"hidden": True}).status_code == 409
    assert api.delete(f"{QUESTIONS}/urgent").status_code == 409

    web.browser().post(f"/questions/{first}/hide", data={"hidden": "false"})
    their_api.post(f"{QUESTIONS}/label/next").raise_for_status()


def test_a_deleted_question_can_come_back_until_it_is_purged(study, web, api):
    browser, first = web.browser(), study.question.id
    assert "Delete it and 2 answers" in words(browser.get(f"/questions/{first}/settings"))
    assert api.post(f"{QUESTIONS}/label/purge").status_code == 404
    browser.post(f"/questions/{first}/delete")
    assert keys(api) == ["urgent"]
    assert "label" not in study.export()[0]
    assert api.get("/projects/news/answers?format=jsonl").text == ""
    assert browser.get(f"/questions/{first}").status_code == 404
    assert api.post(QUESTIONS, json={"key": "label"}).status_code == 409

    api.post(f"{QUESTIONS}/label/undelete").raise_for_status()
    assert study.labels() == ["1", "0", "", ""]

    api.delete(f"{QUESTIONS}/label").raise_for_status()
    purge = f"/questions/{first + 1}/deleted/purge"
    assert browser.post(purge, data={"key": "label", "typed": "urgent"}).status_code == 422
    assert browser.post(purge, data={"key": "label", "typed": "label"}).is_redirect
    assert api.post(f"{QUESTIONS}/label/undelete").status_code == 404
    api.post(QUESTIONS, json={"key": "label"}).raise_for_status()
    assert study.labels() == [""] * 4


def test_a_question_that_another_follows_stays(api):
    api.post(QUESTIONS, json={"key": "full", "follows": "label"}).raise_for_status()
    assert api.delete(f"{QUESTIONS}/label").status_code == 409
    assert api.post(f"{QUESTIONS}/label/classes", json={"name": "Maybe"}).status_code == 422
    api.patch(f"{QUESTIONS}/label", json={"hidden": True}).raise_for_status()
    assert api.post(f"{QUESTIONS}/full/next").json()["id"] == "0"

    for key in ("full", "label"):
        api.delete(f"{QUESTIONS}/{key}").raise_for_status()
    assert api.post(f"{QUESTIONS}/full/undelete").status_code == 409
    assert api.post(f"{QUESTIONS}/label/purge").status_code == 409


def test_what_was_undone_is_not_counted_among_the_answers(study, web, api):
    browser, settings = web.browser(), f"/questions/{study.question.id}/settings"
    api.post(
        f"{QUESTIONS}/label/batches", json={"ids": ["2", "3"], "label": "1"}
    ).raise_for_status()
    api.post(f"{QUESTIONS}/label/audits", json={"answers": 100}).raise_for_status()
    api.delete(f"{QUESTIONS}/label/audits/1").raise_for_status()
    assert "Delete it and 4 answers" in words(browser.get(settings))
    api.delete(f"{QUESTIONS}/label/batches/1").raise_for_status()
    assert "Delete it and 2 answers" in words(browser.get(settings))
    study.undo()
    assert "with its 1 answer." in words(browser.get(settings))
