# ruff: noqa: F811
import io
import shutil

import pytest

from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.errors import ConflictError, UserError
from halver.projects import questions
from halver.results import question_status, suspected_errors, targets, text_models
from halver.results.audits import audited_rows, findings, starting
from halver.results.audits.findings import Findings
from halver.store.answers import Kind, Origin
from halver.store.projects import Question, Role
from tests.support.audits import answer_sample, audited, latest, start, trained  # noqa: F401
from tests.support.corpus import is_oil, stories

on_sqlite = pytest.mark.backend("sqlite")


def test_what_is_frozen_outlasts_later_answers_and_the_cache(trained, other_process, settings):
    before = [row["label_score"] for row in trained.export()]
    start(trained, 80)
    asked = answer_sample(trained)
    assert len(asked) == 80
    assert min(asked) >= 24
    found = Findings.of(latest(trained))
    assert found.by_value["1"].precision.value == 1
    assert found.by_value["1"].share.low <= 0.25 <= found.by_value["1"].share.high
    assert not question_status.of(trained.workspace, trained.question).audited.is_of_earlier_model

    trained.answer(asked[0], not is_oil(asked[0]))
    trained.answer(1, True)
    shutil.rmtree(settings.data_dir / "cache")
    rows = audited(other_process)
    assert [row["label_score"] for row in rows] == before
    assert rows[asked[0]]["label_audit_answer"] == str(int(is_oil(asked[0])))
    assert sum(row["label_audit_weight"] or 0 for row in rows) == pytest.approx(176)
    assert [row["label_probability"] for row in rows[:24]] == [None] * 24
    assert all((row["label_probability"] > 0.5) == is_oil(row["id"]) for row in rows[24:])
    checked = question_status.of(other_process.workspace, other_process.question).audited
    assert (checked.findings, checked.is_of_earlier_model) == (found, True)
    frozen = text_models.of_question(other_process.workspace, other_process.question, audit=1)
    assert frozen.predict(stories(200)).scores == pytest.approx(before, abs=1e-5)


def test_an_audit_travels_in_a_projects_archive(trained):
    start(trained)
    answer_sample(trained)
    found, workspace = Findings.of(latest(trained)), trained.workspace
    packed = io.BytesIO(b"".join(archive.export(workspace, trained.project).chunks))
    moved = unarchive(workspace, packed, trained.lead, "moved")
    with trained.database.read() as session:
        [question] = questions.of_project(session, moved)
    assert question_status.of(workspace, question).audited.findings == found
    here, there = (
        audited_rows.export(workspace, q, 1, "csv") for q in (trained.question, question)
    )
    assert list(there.chunks) == list(here.chunks)


def test_a_skipped_document_goes_to_someone_else_and_no_figure_comes_before(trained):
    ann = trained.add_user("Ann", Role.ANNOTATOR)
    start(trained)
    trained.answer(skipped := trained.next(), Kind.SKIP)
    assert len(answer_sample(trained)) == 39
    assert (latest(trained).finished_at, latest(trained).findings) == (None, {})
    with pytest.raises(ConflictError, match="not finished"):
        audited(trained)
    assert (trained.next(ann), trained.task(ann).origin) == (skipped, Origin.AUDITED)
    trained.answer(skipped, is_oil(skipped), ann)
    assert Findings.of(latest(trained)).unanswered == 0


@on_sqlite
def test_finishing_early_gives_bounds_only(trained):
    start(trained)
    trained.answer(trained.next(), Kind.UNSURE)
    answer_sample(trained)
    findings.finish(trained.workspace, trained.question, 1)
    found = Findings.of(latest(trained))
    assert (found.unanswered, found.by_value["1"].recall.value) == (1, None)
    assert {row["label_probability"] for row in audited(trained)} == {None}


def test_one_audit_at_a_time_and_only_an_open_one_can_be_cancelled(trained):
    with pytest.raises(UserError, match="30 to"):
        start(trained, 5)
    start(trained)
    with pytest.raises(ConflictError, match="under way"):
        start(trained)
    assert trained.task().origin is Origin.AUDITED
    starting.cancel(trained.workspace, trained.question, 1)
    assert trained.task().origin is Origin.PICKED
    start(trained)
    findings.finish(trained.workspace, trained.question, 1)
    with pytest.raises(ConflictError, match="stays on record"):
        starting.cancel(trained.workspace, trained.question, 1)


@on_sqlite
def test_copies_are_asked_once_and_blank_or_filtered_rows_never(study):
    texts = stories(40)
    rows = [(n, text, "in") for n, text in enumerate([*texts, texts[0], texts[20], ""])]
    study.add_rows([("id", "text", "part"), *rows, (43, "oil elsewhere", "out")], text=["text"])
    question_id = study.question.id
    with study.database.write() as session:
        session.get(Question, question_id).row_filter = [{"column": "part", "value": "in"}]
    for position in range(8):
        study.answer(position, is_oil(position))
    audit = start(study, 100)
    assert (audit.size, audit.known) == (33, {"1": 3, "0": 6})
    assert sorted(answer_sample(study)) == list(range(8, 40))
    assert Findings.of(latest(study)).by_value["1"].share.value == pytest.approx(12 / 42)
    assert audited(study)[43]["label_predicted"] is None


@on_sqlite
def test_many_classes_get_figures_each_and_an_accuracy(study):
    def truth(position):
        return "1" if is_oil(position) else "2" if position % 2 else "0"

    texts = [text + " odd" * (n % 2) for n, text in enumerate(stories(90))]
    study.add_texts(texts).configure(classes=["Oil", "Even", "Odd"])
    for position in range(30):
        study.answer(position, truth(position))
    start(study, 60)
    answer_sample(study, truth)
    found, rows = Findings.of(latest(study)), audited(study)[30:]
    right = sum(row["label_predicted"] == row["label"] for row in rows)
    assert found.accuracy.value == pytest.approx(right / 60)
    shares = [figures.share.value for figures in found.by_value.values()]
    assert shares == pytest.approx([23 / 90, 22 / 90, 45 / 90])


@on_sqlite
def test_a_moved_threshold_changes_verdicts_but_no_score_and_no_audited_figure(trained):
    start(trained)
    answer_sample(trained)
    found, before, question = Findings.of(latest(trained)), trained.export(), trained.question
    with trained.database.write() as session:
        targets.change(session, question, targets.TargetSettings(threshold=-2.5))
    after = trained.export()
    assert [row["label_score"] for row in after] == [row["label_score"] for row in before]
    assert {row["label_predicted"] for row in after} == {"1"}
    assert {row["label_predicted"] for row in audited(trained)} == {"0", "1"}
    checked = question_status.of(trained.workspace, question).audited
    assert checked.findings == found
    assert checked.at_moved_threshold.precision.value == pytest.approx(0.25, abs=0.05)


@on_sqlite
def test_a_slip_is_listed_as_a_suspected_error_but_not_during_an_audit(trained):
    for position in range(24, 80):
        trained.answer(position, is_oil(position) and position != 40)
    [(document, value, instead)] = suspected_errors.listed(trained.workspace, trained.question)
    assert (document.position, value, instead) == (40, "0", "1")
    start(trained)
    assert suspected_errors.listed(trained.workspace, trained.question) == []
