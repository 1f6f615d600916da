import html
import json
import re

import pytest

from halver.annotation import batch_labels
from halver.store.projects import Role

API = "/projects/news/questions/label"
TEXTS = ["oil barrel", "wheat crop", "gold mine", "corn crop", "oil well", "gold bar", "rye crop"]
NAMES = ["Oil", "Wheat", "Metal", "Corn"]


@pytest.fixture
def api(study, web):
    """The first four documents are labelled, one in each class."""
    study.add_texts(TEXTS).configure(classes=NAMES)
    api = web.api()
    for number, name in enumerate(NAMES):
        api.put(f"{API}/labels/{number}", json={"label": name}).raise_for_status()
    return api


def change(api, action, name, **more):
    return api.post(f"{API}/classes{action}", json={"name": name, **more})


def test_the_first_classes_take_the_place_of_yes_and_no(study, web):
    study.add_texts(TEXTS)
    api = web.api()
    change(api, "", "Oil", examples=["0", "4"]).raise_for_status()
    assert study.question.class_names == ["Oil", "Other"]
    api.put(f"{API}/labels/2", json={"label": "0"}).raise_for_status()
    change(api, "", "Grain", examples=["1"]).raise_for_status()
    change(api, "", "Metal").raise_for_status()
    assert study.question.class_names == ["Oil", "Grain", "Metal", "Other"]
    assert study.labels() == ["Oil", "Grain", "Other", "", "Oil", "", ""]
    assert change(api, "", " oil ").status_code == 409
    assert change(api, "", "Sport", examples=["nowhere"]).status_code == 404
    assert len(study.question.classes) == 4


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_yes_and_no_that_are_meant_stay(study, web, is_answered):
    study.add_texts(TEXTS)
    if is_answered:
        study.answer(0, "1")
    change(web.api(), "", "Maybe", keep_yes_and_no=not is_answered).raise_for_status()
    assert study.question.class_names == ["Yes", "No", "Maybe"]


def test_a_merge_ends_a_disagreement_and_can_be_reversed(study, web, api):
    colleague = study.add_user("Colleague", Role.ANNOTATOR)
    study.answer(3, "0", colleague)
    question = study.question
    with study.database.write() as session:
        batch_labels.give(session, question, study.lead, [6], "3")
    before = study.labels()

    listed = change(api, "/merge", "Corn", into="Wheat").json()
    assert listed["former"] == [{"name": "Corn", "merged_into": "Wheat"}]
    assert study.labels() == ["Oil", "Wheat", "Metal", "Wheat", "", "", "Wheat"]
    assert {row["label_predicted"] for row in study.export()} <= {"Oil", "Wheat", "Metal"}
    log = map(json.loads, api.get("/projects/news/answers?format=jsonl").text.splitlines())
    assert [(row["label"], row["counts_as"]) for row in log][3] == ("Corn", "Wheat")

    change(api, "/restore", "Corn").raise_for_status()
    assert (study.question.class_names, study.labels()) == (NAMES, before)


def test_a_removed_class_is_asked_again_and_later_answers_outlast_its_return(study, api):
    study.answer(5, "1")
    study.answer(5, "2")  # the answer that this corrected must not return
    change(api, "/remove", "Metal").raise_for_status()
    assert study.labels()[:6] == ["Oil", "Wheat", "", "Corn", "", ""]
    assert api.put(f"{API}/labels/2", json={"label": "Metal"}).status_code == 422
    assert study.next() == 2
    study.answer(2, "1")
    assert study.next() == 5

    change(api, "/restore", "Metal").raise_for_status()
    assert study.labels()[:6] == ["Oil", "Wheat", "Oil", "Corn", "", "Metal"]
    study.undo()
    assert study.labels()[2] == "Metal"


@pytest.mark.parametrize(
    ("merges", "labels"),
    [
        ({"Metal": "Oil", "Corn": "Wheat"}, ["1", "0", "1", "0"]),
        ({"Oil": "Metal", "Wheat": "Corn"}, ["Metal", "Corn", "Metal", "Corn"]),
        ({"Corn": "Wheat", "Wheat": "Oil"}, ["Oil", "Oil", "Metal", "Oil"]),
    ],
)
def test_two_classes_that_are_left_survive_an_archive(study, web, api, merges, labels):
    for name, into in merges.items():
        change(api, "/merge", name, into=into).raise_for_status()
    assert study.labels()[:4] == labels
    assert {row["label_predicted"] for row in study.export()} == set(labels)
    assert change(api, "/remove", study.question.class_names[0]).status_code == 422
    browser = web.browser()
    for page in ("", "/label", "/settings", "/report", "/team", "/documents", "/themes"):
        browser.get(f"/questions/{study.question.id}{page}").raise_for_status()

    archive = api.get("/projects/news/archive").content
    copy = api.post("/archives", files={"file": archive}).raise_for_status().json()["project"]
    for name in merges:
        api.post(f"/projects/{copy}/questions/label/classes/restore", json={"name": name})
    rows = api.get(f"/projects/{copy}/export?format=jsonl").text.splitlines()
    assert [json.loads(row)["label"] for row in rows] == NAMES


def test_an_audit_keeps_the_classes_that_it_checked(study, web, api):
    api.post(f"{API}/audits", json={"answers": 3}).raise_for_status()
    assert change(api, "/merge", "Corn", into="Wheat").status_code == 409
    assert api.post(f"{API}/classes", json={"name": "Gas"}).status_code == 409
    for position, value in {4: "1", 5: "2", 6: "3"}.items():
        study.answer(position, value)
    audit = api.get(f"{API}/audits").json()[0]
    checked = api.get(f"{API}/audits/1/export?format=jsonl").text

    change(api, "/merge", "Corn", into="Wheat").raise_for_status()
    after = api.get(f"{API}/audits").json()[0]
    assert (after["classes"], after["accuracy"]) == (audit["classes"], audit["accuracy"])
    for column in ("label_predicted", "label_audit_answer"):
        texts = checked, api.get(f"{API}/audits/1/export?format=jsonl").text
        then, now = ([json.loads(row)[column] for row in text.splitlines()] for text in texts)
        assert then == now
    change(api, "/remove", "Metal").raise_for_status()
    assert "removed class “Metal”" in api.get(f"{API}/audits/1/shares?by=id").text
    browser, here = web.browser(), f"/questions/{study.question.id}"
    parts = re.findall(r'hx-get="([^"]+)"', browser.get(here).raise_for_status().text)
    for url in [*map(html.unescape, parts), f"{here}/report"]:
        browser.get(url).raise_for_status()
    archive = api.get("/projects/news/archive").content
    api.post("/archives", files={"file": archive}).raise_for_status()
