# ruff: noqa: F811
"""A review's evidence for stopping, and what it survives."""

import io

import pytest
from sqlalchemy import delete, select, update

from halver.annotation import undo
from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.documents import copies, merges
from halver.projects import questions
from halver.results import chart_data
from halver.store import schema
from halver.store.answers import Kind
from halver.store.projects import Role
from halver.store.sources import MergeState
from halver.store.targets import PickPeriod
from tests.support.corpus import is_oil, stories
from tests.support.reviews import (  # noqa: F401
    label,
    label_until_advised,
    limit_to_ids,
    review,
    set_targets,
    status,
)
from tests.support.tables import PUBMED, SCOPUS, add_tables

on_sqlite = pytest.mark.backend("sqlite")


def evidence(study):
    return len(status(study).views[0].sequence)


def test_a_review_may_stop_early_and_any_process_and_its_archive_agree(review, other_process):
    assert len(label_until_advised(review)) < 130
    assert status(review).coverage.found == 40
    assert other_process.task().may_stop
    assert status(other_process).test == status(review).test
    packed = io.BytesIO(b"".join(archive.export(review.workspace, review.project).chunks))
    moved = unarchive(review.workspace, packed, review.lead, "moved")
    with review.database.read() as session:
        [question] = questions.of_project(session, moved)
    assert chart_data.recall(review.workspace, question).test == status(review).test


def test_only_picks_are_in_the_sequence_and_a_correction_keeps_its_place(review, other_process):
    review.answer(0, True)
    review.answer(1, False)
    first = review.next()
    label(review, 5)
    review.answer(first, Kind.UNSURE)
    assert (evidence(review), status(review).screening.undecided) == (4, 1)
    review.answer(first, False)
    for study in (review, other_process):
        screening = status(study).screening
        assert screening.sequence.tolist() == [False, True, True, True, True]
        assert (screening.found, screening.unread.sum(), screening.undecided) == (5, 153, 0)


@on_sqlite
def test_picks_by_another_strategy_are_left_out_and_wipe_nothing(review):
    read = len(label_until_advised(review))
    review.configure(strategy="simple")
    assert review.task().may_stop
    label(review, 3)  # the first was handed out before the change
    review.next()
    review.configure(strategy="likeliest")
    label(review, 3)
    assert evidence(review) == read + 1 + 2
    assert review.task().may_stop


@on_sqlite
def test_a_pick_under_a_filter_costs_no_evidence(review):
    label_until_advised(review)
    before = status(review)
    limit_to_ids(review, 20)
    while status(review).coverage.unread:
        label(review, 1)
    limit_to_ids(review)
    assert status(review).test.p_value <= before.test.p_value
    assert review.task().may_stop


@on_sqlite
@pytest.mark.parametrize("how", ["upload", "wider filter"])
def test_later_documents_need_their_own_evidence_and_get_the_picks(review, how):
    dull = [(n, f"wheat coffee bank rain sugar no{n}") for n in range(160, 240)]
    if how == "wider filter":
        review.add_rows([("id", "text"), *dull])
        limit_to_ids(review, 159)
    first = label_until_advised(review)
    review.answer(review.next(), False)
    if how == "upload":
        review.add_rows([("id", "text"), *dull])
    limit_to_ids(review)
    assert (evidence(review), status(review).test.p_value) == (len(first) + 1, 1)
    later = label_until_advised(review, lambda position: False)
    assert min(later[:40]) >= 160  # missing all of 5 has a chance under 2.5% after half
    assert len(later) < 80


@on_sqlite
def test_a_few_picks_before_a_second_upload_do_not_split_the_review(review):
    label(review, 3)
    review.add_rows([("id", "text"), *enumerate(stories(240)[160:], 160)])
    label_until_advised(review)
    assert (status(review).views[0].batch_count, status(review).screening.batch_count) == (2, 1)


@on_sqlite
def test_a_colleague_is_not_kept_waiting_for_the_last_of_a_batch(review):
    label_until_advised(review)
    review.answer(review.next(), False)
    review.add_rows([("id", "text"), (160, "wheat coffee bank")])
    assert review.next() == 160
    assert review.next(review.add_user("Ann", Role.ANNOTATOR)) < 160


@on_sqlite
def test_a_shown_column_keeps_the_evidence_and_a_twin_of_a_match_counts_as_missed(study):
    texts = stories(160)
    study.add_texts([*texts, texts[0], texts[1]]).configure(goal="find-all")
    set_targets(study, recall=0.9)
    label_until_advised(study)
    study.answer(study.next(), False)
    before = status(study)
    copies.show_columns(study.workspace, study.project.id, ["id"], may_lose_labels=True)
    shown = status(study)
    assert (shown.twins, evidence(study)) == ([160], len(before.screening.sequence))
    assert before.assured_recall - 0.04 <= shown.assured_recall < before.assured_recall

    copies.show_columns(study.workspace, study.project.id, [], may_lose_labels=True)
    assert status(study).test == before.test
    copies.show_columns(study.workspace, study.project.id, ["id"], may_lose_labels=True)
    assert study.next() == 160
    study.answer(160, True)
    assert evidence(study) == len(before.screening.sequence)
    assert study.task().may_stop


def test_a_parted_reference_is_a_new_batch_only_if_it_missed_picks(review, other_process):
    add_tables(review, SCOPUS, PUBMED)
    label(review, 6)
    for picks, batches in [(0, 1), (2, 2)]:
        merges.decide(review.workspace, review.project.id, [162], MergeState.MERGED)
        label(review, picks)
        merges.decide(review.workspace, review.project.id, [162], MergeState.APART)
        for study in (review, other_process):
            whole = status(study).views[0]
            assert (len(whole.sequence), (whole.unread > 0).sum()) == (6 + picks, batches)


def test_a_reference_merged_before_the_upgrade_is_a_new_batch_once_parted(review, other_process):
    add_tables(review, SCOPUS, PUBMED)
    merges.decide(review.workspace, review.project.id, [162], MergeState.MERGED)
    label(review, 1)
    with review.database.write() as session:
        first = session.scalar(select(PickPeriod.revision))
    label(review, 5)
    with review.database.write() as session:
        session.execute(delete(PickPeriod).where(PickPeriod.revision > first))
        session.execute(update(PickPeriod).values(conditions='[165, [], "find-all", 2, true]'))
        schema.upgrade_rows(session, "0002", None)
    assert (evidence(other_process), status(other_process).views[0].batch_count) == (6, 1)
    merges.decide(review.workspace, review.project.id, [162], MergeState.APART)
    assert (evidence(other_process), status(other_process).views[0].batch_count) == (6, 2)


@on_sqlite
def test_skipped_documents_hold_the_advice_back_and_go_to_a_colleague_first(review):
    review.answer(0, True)
    review.answer(1, False)
    label(review, 45)
    skipped = []
    for _ in range(6):
        review.answer(position := review.next(), Kind.SKIP)
        skipped.append(position)
    label(review, 75)
    assert not review.task().may_stop
    assert status(review).is_held_back
    assert review.next(review.add_user("Ann", Role.ANNOTATOR)) in skipped


@on_sqlite
def test_bringing_skipped_documents_back_does_not_clear_them(review):
    review.answer(0, True)
    review.answer(1, False)
    for _ in range(6):
        review.answer(review.next(), Kind.SKIP)
    label(review, 125)
    question = review.question
    with review.database.write() as session:
        undo.bring_back_skipped(session, question, review.lead)
    assert status(review).screening.undecided == 6
    assert not review.task().may_stop


@on_sqlite
def test_picks_that_are_merged_afterwards_count_once(review):
    review.answer(0, True)
    review.answer(1, False)
    picks = []
    for is_match in (False, False, False, True):
        picks.append(review.next())
        review.answer(picks[-1], is_match)
    project = review.project
    with review.database.write() as session:
        copies.Regrouping({picks[1]: picks[0], picks[3]: picks[2]}, 0).apply(session, project)
    assert status(review).screening.sequence.tolist() == [False, True]


@on_sqlite
def test_copies_count_once(study):
    texts = stories(40)
    study.add_texts([*texts, texts[0], texts[0], texts[1]]).configure(goal="find-all")
    for position in (0, 40, 42):
        study.answer(position, is_oil(position))
    coverage = status(study).coverage
    assert (coverage.found, coverage.unread, coverage.undecided) == (1, 38, 0)
