"""What a released Halver stored opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from halver.accounts import users
from halver.annotation import decisions
from halver.archives import backup, unarchive
from halver.learning.text_model import TextModel
from halver.projects import questions
from halver.results import chart_data, text_models
from halver.results.export import answer_log, exporting
from halver.store.audits import finished_audit
from tests.support.study import Study

RELEASE = Path(__file__).parent / "released" / "0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())


@pytest.fixture(params=["folder", "archive", "backup"])
def opened(request, backend, settings, tmp_path):
    if request.param == "folder":
        if backend != "sqlite":
            pytest.skip("The data folder holds an SQLite database.")
        shutil.copytree(RELEASE / "data", settings.data_dir)
    workspace = request.getfixturevalue("workspace")
    if request.param == "archive":
        unarchive.unarchive(workspace, RELEASE / "archive.zip", None)
    elif request.param == "backup":
        backup.restore(workspace, RELEASE / "backup.zip")
    return Study(workspace, tmp_path)


def assert_rows_are_kept(export, name):
    old = [json.loads(line) for line in (RELEASE / name).read_text().splitlines()]
    new = [json.loads(line) for line in b"".join(export.chunks).splitlines()]
    assert [{key: row[key] for key in old[0]} for row in new] == old


def assert_labels_are_kept(study):
    scope = exporting.Scope(people=True)
    export = exporting.export(study.workspace, study.project, "jsonl", False, scope)
    assert_rows_are_kept(export, "export.jsonl")


def test_labels_the_log_and_the_audit_are_kept(opened):
    assert_labels_are_kept(opened)
    assert_rows_are_kept(answer_log.export(opened.workspace, opened.project, "jsonl"), "log.jsonl")
    with opened.database.read() as session:
        assert finished_audit(session, opened.question, 1).findings == EXPECTED["findings"]
        topic = questions.with_key(session, opened.project, "topic")
    assert topic.classes.names == {"1": "oil", "0": "food", "2": "money"}
    frozen = text_models.of_question(opened.workspace, opened.question, audit=1)
    assert frozen.predict(EXPECTED["texts"])[1] == pytest.approx(EXPECTED["audited_scores"], 1e-4)
    assert opened.task().document
    assert text_models.of_question(opened.workspace, opened.question).about.text_columns == (
        frozen.about.text_columns
    )


def test_corrections_and_decisions_hold_when_the_labels_are_worked_out_again(opened):
    with opened.database.read() as session:
        decided = decisions.current(session, opened.question, range(1000))
    assert {position: each.value for position, each in decided.items()} == {8: "1", 12: "1"}
    opened.configure(answers_needed=2)
    opened.configure(answers_needed=1)
    assert_labels_are_kept(opened)


@pytest.mark.parametrize("opened", ["folder", "backup"], indirect=True)
def test_passwords_still_work(opened):
    with opened.database.read() as session:
        assert users.password_matches(users.named(session, "lead"), "released password")


def test_the_review_keeps_its_evidence_and_becomes_cautious(opened):
    with opened.database.read() as session:
        review = questions.with_key(session, opened.project, "review")
    status = chart_data.recall(opened.workspace, review)
    sequence, _, unread, found, _ = status.screening
    assert {"evidence": len(sequence), "found": found, "unread": unread.sum()} == EXPECTED["review"]
    assert (status.targets.recall, status.targets.trust) == (0.9, "cautious")


def test_the_model_file_gives_the_same_scores():
    scores = TextModel.load(RELEASE / "model.npz").predict(EXPECTED["texts"])[1]
    assert scores == pytest.approx(EXPECTED["model_scores"], 1e-4)
