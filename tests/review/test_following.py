from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.stages import FULL, QUESTIONS, SCREENING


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
