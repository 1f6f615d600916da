import io
import json

import pytest

from halver.annotation import batch_labels, teamwork
from halver.archives import archive, unarchive
from halver.projects import questions
from halver.results.audits import findings, sample, starting
from halver.results.export import answer_log
from halver.results.report import contents, methods_paragraph
from halver.store.projects import Role
from tests.support.corpus import stories

URL = "/projects/news/questions/label/batches"


def label_at_once(study, positions, value):
    question = study.question
    with study.database.write() as session:
        return batch_labels.give(session, question, study.lead, positions, value)


def take_back(study, number, question=None):
    question = question or study.question
    with study.database.write() as session:
        batch_labels.undo(session, question, study.lead, number)


def test_undoing_a_batch_restores_what_was_there_and_keeps_later_answers(study, web):
    study.add_texts([*stories(7), stories(7)[0]])
    anna, api = study.add_user("Anna", Role.ANNOTATOR), web.api()
    study.answer(1, True)
    study.answer(2, True, anna)
    study.answer(2, False)
    study.decide(3, "1")
    study.answer(4, True)
    before = ["", "1", "", "1", "1", "", "", ""]
    assert study.labels() == before

    body = {"ids": list("0123457"), "label": "0"}
    assert web.api(anna).post(URL, json=body).status_code == 403
    for wrong, status in [({"ids": ["0", "x"]}, 404), ({"label": "7"}, 422), ({"ids": []}, 422)]:
        assert api.post(URL, json=body | wrong).status_code == status
    assert api.post(URL, json=body).json() == {"batch": 1, "labelled": 7, "in_audit": 0}
    assert api.post(URL, json=body).json()["batch"] is None
    assert study.labels() == ["0"] * 6 + ["", "0"]
    with study.database.read() as session:
        assert teamwork.of_question(session, study.question).efforts["Lead"].answers == 3

    study.answer(4, True)  # what they had said before
    study.answer(5, True, anna)
    assert label_at_once(study, [0, 6], "1").batch == 2
    assert study.labels() == ["1", "0", "0", "0", "1", "1", "1", "1"]
    for _ in range(2):
        assert api.delete(f"{URL}/1").status_code == 204
    assert study.labels() == ["1", "1", "", "1", "1", "1", "1", "1"]
    assert api.delete(f"{URL}/3").status_code == 404

    lines = b"".join(answer_log.export(study.workspace, study.project, "jsonl").chunks)
    log = [(a["kind"], a["origin"], a["batch"]) for a in map(json.loads, lines.splitlines())]
    assert log.count(("batch", "batch", 1)) == log.count(("undo", "batch", 1)) == 6
    paragraph = methods_paragraph.write(
        study.question, contents.of(study.workspace, study.question)
    )
    assert "We labelled 2 in bulk" in paragraph

    packed = io.BytesIO(b"".join(archive.export(study.workspace, study.project).chunks))
    copy = unarchive.unarchive(study.workspace, packed, study.lead, "copy")
    with study.database.read() as session:
        [question] = questions.of_project(session, copy)
        assert [b[:3] for b in batch_labels.latest(session, question, 5)] == [(2, 2, "1")]
    take_back(study, 2, question)
    exported = api.get("/projects/copy/export?all=1&format=jsonl").text.splitlines()
    assert [json.loads(row)["label"] for row in exported] == ["", "1", "", "1", "1", "1", "", ""]


@pytest.mark.backend("sqlite")
def test_a_batch_brings_the_stop_no_nearer(study):
    study.add_texts(stories(120)).configure(goal="find-all")
    read = set()
    for turn in range(30):
        read.add(position := study.next())
        study.answer(position, turn < 10)
    before = study.task().advice.recall.test
    rest = sorted(set(range(120)) - read)
    label_at_once(study, rest[:60], "0")
    label_at_once(study, rest[60:85], "1")
    after = study.task().advice.recall.test
    assert (after.p_value, after.may_stop) == (before.p_value, False)


def test_an_audit_checks_rows_that_only_a_batch_labelled(study):
    study.add_texts(stories(100))
    study.answer(0, True)
    study.answer(1, False)
    label_at_once(study, range(2, 100), "1")
    labelled = study.labels()
    starting.start(study.workspace, study.question, study.lead, 50)
    assert study.labels().count("") == 50
    starting.cancel(study.workspace, study.question, 1)
    assert study.labels() == labelled

    audit = starting.start(study.workspace, study.question, study.lead, 50)
    assert (audit.known, audit.unlabelled) == ({"1": 1, "0": 1}, 98)
    assert label_at_once(study, range(2, 100), "1") == (None, 0, 50)
    with study.database.read() as session:
        drawn = {draw.position for draw in sample.draws(session, audit)}
    for _ in range(50):
        drawn.remove(position := study.next())
        study.answer(position, False)
    [audit] = findings.up_to_date(study.workspace, study.question)
    assert findings.Findings.of(audit).by_value["1"].share.high < 0.2
    take_back(study, 1)
    assert study.labels().count("") == 48
