import pytest

from halver.labelling import copies, insight, merges, stopping, targets, undo
from halver.store.answers import Kind
from halver.store.sources import MergeState
from tests.support.corpus import is_oil, stories
from tests.support.tables import PUBMED, SCOPUS, add_tables


def label(study, count):
    for _ in range(count):
        position = study.next()
        study.answer(position, is_oil(position))


def label_until_advised(study):
    count = 0
    while not (task := study.task()).may_stop:
        study.answer(task.document.position, is_oil(task.document.position))
        count += 1
    return count


def search(study):
    question = study.question
    with study.workspace.selection.model(question) as model, study.database.read() as session:
        return stopping.search(session, question, model)


@pytest.fixture
def review(study):
    study.add_texts(stories(160))
    study.configure(goal="find-all")
    question = study.question
    with study.database.write() as session:
        targets.change(session, question, targets.TargetSettings(recall=0.9))
    return study


def test_a_review_may_stop_early_with_everything_found_and_any_process_agrees(
    review, other_process
):
    assert label_until_advised(review) < 130
    assert search(review).reading.found == 40
    assert other_process.task().may_stop
    assert search(other_process).advice == search(review).advice


def test_only_picks_are_in_the_sequence_and_a_correction_keeps_its_place(review, other_process):
    review.answer(0, True)
    review.answer(1, False)
    first = review.next()
    label(review, 5)
    review.answer(first, Kind.UNSURE)
    assert (len(search(review).reading.sequence), search(review).reading.undecided) == (4, 1)
    review.answer(first, False)
    for study in (review, other_process):
        sequence, found, unread, undecided = search(study).reading
        assert sequence.tolist() == [False, True, True, True, True]
        assert (found, unread, undecided) == (5, 153, 0)


@pytest.mark.backend("sqlite")
def test_new_documents_restart_the_test(review):
    label_until_advised(review)
    review.add_rows([("id", "text"), *enumerate(stories(200, seed=1)[160:], 160)])
    assert not review.task().may_stop
    assert len(search(review).reading.sequence) == 0
    label(review, 3)
    assert 2 <= len(search(review).reading.sequence) <= 3


@pytest.mark.backend("sqlite")
def test_skipped_documents_hold_the_advice_back(review):
    review.answer(0, True)
    review.answer(1, False)
    for _ in range(6):
        review.answer(review.next(), Kind.SKIP)
    label(review, 125)
    assert not review.task().may_stop
    assert search(review).is_held_back
    question = review.question
    with review.database.write() as session:
        undo.bring_back_skipped(session, question, review.lead)
    assert search(review).reading.undecided == 6
    assert not review.task().may_stop


@pytest.mark.backend("sqlite")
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
    assert search(review).reading.sequence.tolist() == [False, True]


@pytest.mark.backend("sqlite")
def test_copies_count_once(study):
    texts = stories(40)
    study.add_texts([*texts, texts[0], texts[0], texts[1]])
    study.configure(goal="find-all")
    for position in (0, 40, 42):
        study.answer(position, position != 42)
    assert search(study).reading[1:] == (1, 38, 0)


@pytest.mark.backend("sqlite")
def test_picks_near_the_boundary_give_no_advice(review):
    review.configure(strategy="simple")
    label(review, 10)
    assert len(search(review).reading.sequence) == 0


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("classes", [["Yes", "No"], ["Oil", "Other", "Unused"]])
def test_a_model_settles_after_three_quiet_checkpoints(study, other_process, classes):
    study.add_texts(stories(200))
    study.configure(classes=classes)
    assert label_until_advised(study) in (80, 100)
    assert other_process.task().may_stop
    study.configure(classes=[*classes, "New"])
    assert not study.task().may_stop


@pytest.mark.backend("sqlite")
def test_no_change_is_reported_from_before_there_was_a_model(study):
    study.add_texts(stories(100))
    for turn in range(60):
        study.answer(study.next(), turn >= 30)
    assert [change.labels for change in insight.changes(study.workspace, study.question)] == [60]


@pytest.mark.backend("sqlite")
def test_labels_that_were_searched_for_settle_nothing(study):
    study.add_texts(stories(200))
    for position in range(100):
        study.answer(position, is_oil(position))
    assert not study.task().may_stop


def test_parting_merged_rows_restarts_the_test_and_merging_does_not(review, other_process):
    add_tables(review, SCOPUS, PUBMED)
    label(review, 6)
    merges.decide(review.workspace, review.project.id, [162], MergeState.MERGED)
    assert len(search(review).reading.sequence) >= 5
    merges.decide(review.workspace, review.project.id, [162], MergeState.APART)
    assert [len(search(study).reading.sequence) for study in (review, other_process)] == [0, 0]
    label(review, 3)
    assert len(search(other_process).reading.sequence) == 3


def test_a_shown_column_that_parts_copies_restarts_the_test(review):
    review.add_rows([("id", "text"), (160, stories(1)[0])])
    label(review, 6)
    assert len(search(review).reading.sequence) == 6
    copies.show_columns(review.workspace, review.project.id, ["id"], may_lose_labels=True)
    assert len(search(review).reading.sequence) == 0
