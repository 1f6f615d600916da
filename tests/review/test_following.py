import io
import re
import zipfile

import pytest

from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.stages import FULL, QUESTIONS, SCREENING, pdf


def test_every_include_is_asked_as_it_comes_and_no_model_stands_in(stages, study):
    assert stages.next() is None
    stages.include(7, 3)
    study.answer(5, False)
    assert stages.assess_all() == [3, 7]
    stages.assess(7, "0")
    stages.api.patch(FULL, json={"goal": "find-all"}).raise_for_status()
    stages.include(*range(10, 30))
    assert not stages.api.post(f"{FULL}/next").json()["may_stop"]
    rows = study.export()
    assert {row.get("full_predicted") for row in rows} <= {None, ""}
    assert stages.assess_all() == list(range(10, 30))
    stages.api.patch(FULL, json={"goal": "classify"}).raise_for_status()
    refused = stages.api.post(f"{FULL}/audits", json={"answers": 20})
    assert "people read it all" in refused.json()["detail"]


def test_an_include_that_is_undone_or_disputed_leaves_and_returns_with_its_answers(stages, study):
    ann = study.add_user("Ann", Role.ANNOTATOR)
    as_ann = stages.web.api(ann)
    stages.api.patch(FULL, json={"answers_needed": 2}).raise_for_status()
    stages.include(4)
    assert stages.next() == 4
    study.undo()
    assert stages.next() is None
    stages.assess(4)  # it was still on the screen
    assert stages.next(as_ann) is None
    own_rows = {"question": "full", "own_rows": 1, "all": 1, "format": "jsonl"}
    assert not stages.api.get("/projects/news/export", params=own_rows).raise_for_status().text

    stages.include(4)
    study.answer(4, Kind.UNSURE, ann)
    assert stages.next(as_ann) is None
    study.decide(4, "1")
    assert stages.assess_all() == []
    assert stages.assess_all(as_ann) == [4]
    assert study.export()[4]["full"] == "1"

    positives = {"question": "full", "positives": 1, "format": "jsonl"}
    assert stages.api.get("/projects/news/export", params=positives).text.count("\n") == 1
    study.decide(4, "0")
    assert not stages.api.get("/projects/news/export", params=positives).text


def test_a_question_follows_only_a_yes_or_no_that_does_not_lead_back(stages):
    api = stages.api
    api.post(QUESTIONS, json={"key": "third", "follows": "full"}).raise_for_status()
    api.post(QUESTIONS, json={"key": "kind", "classes": ["a", "b", "c"]}).raise_for_status()
    for key, cause in [
        ("label", "follow itself"),
        ("third", "one that follows it"),
        ("kind", "a yes and a no"),
        ("nothing", "no question “nothing”"),
    ]:
        assert cause in api.patch(SCREENING, json={"follows": key}).json()["detail"]
    assert api.patch(FULL, json={"prompt": "Keep it?"}).json()["follows"] == "label"
    assert api.patch(FULL, json={"follows": None}).json()["follows"] is None
    assert stages.next() in range(40)


@pytest.mark.backend("sqlite")
def test_every_page_of_a_later_stage_opens_before_and_after_it_has_work(stages, study):
    kinds = {"key": "design", "follows": "full", "classes": ["Trial", "Cohort", "Case"]}
    stages.api.post(QUESTIONS, json=kinds).raise_for_status()
    browser = stages.web.browser()
    pages = ("", "/label", "/documents", "/data", "/team", "/settings", "/report", "/full-texts")
    for included in ([], [1, 2]):
        stages.include(*included)
        stages.assess_all()
        for number in (1, 2):
            for page in pages:
                browser.get(f"/questions/{study.question.id + number}{page}").raise_for_status()
    assert stages.api.post(f"{QUESTIONS}/design/next").json()["id"] == "1"
    study.answer(1, False)
    assert stages.api.post(f"{QUESTIONS}/design/next").json()["id"] == "2"


@pytest.mark.backend("sqlite")
def test_an_archive_with_a_circle_or_a_changed_pdf_is_refused(stages):
    stages.attach(1, pdf("Whole")).raise_for_status()
    whole = zipfile.ZipFile(io.BytesIO(stages.api.get("/projects/news/archive").content))
    for pattern, changed, cause in [
        (rb'"follows": ?null', b'"follows": "full"', "it follows itself"),
        (rb'"content": ?"JVBE', b'"content": "AAAA', "its file is damaged"),
    ]:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
            for name in whole.namelist():
                packed.writestr(name, re.sub(pattern, changed, whole.read(name)))
        assert cause in stages.api.post("/archives", files={"file": file.getvalue()}).text
