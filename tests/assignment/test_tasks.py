from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from halver.annotation import reservations, undo
from halver.assignment.tasks import NoTask, Task
from halver.selection import feature_cache
from halver.store.answers import Kind, LabelRow, Origin
from tests.support.corpus import is_oil, stories


def label_all(study, user=None):
    asked = []
    while isinstance(task := study.task(user), Task):
        asked.append(task.document.position)
        study.answer(asked[-1], is_oil(asked[-1]), user)
    return asked


def test_the_same_document_comes_until_it_is_answered_or_skipped(study, other_process):
    first = study.add_texts(stories(9)).next()
    assert study.next() == other_process.next() == first
    study.answer(first, Kind.SKIP)
    assert sorted([first, *label_all(study)]) == list(range(9))


def test_skipped_documents_can_be_brought_back(study):
    study.add_texts(stories(1)).answer(0, Kind.SKIP)
    assert study.task() is NoTask.FINISHED
    question = study.question
    with study.database.write() as session:
        undo.bring_back_skipped(session, question, study.lead)
    assert study.next() == 0


def test_copies_are_asked_about_once_and_blanks_never(study):
    study.add_texts(["a b", "", "a b", "c d", " ", "c d", "e f"]).answer(5, "0")
    assert sorted(label_all(study)) == [0, 6]


def test_three_documents_with_contradictory_labels_are_labelled_to_the_end(study):
    study.add_texts(["Oil!", "oil", "OIL?"])
    assert sorted(label_all(study)) == [0, 1, 2]
    assert study.task() is NoTask.FINISHED


def test_new_documents_reach_a_finished_project(study):
    label_all(study.add_texts(stories(3)))
    study.add_rows([("text",), ("something new",)])
    assert study.next() == 3


def test_held_by_others_is_not_finished_and_expires(study, monkeypatch):
    first, second = study.add_user("First"), study.add_user("Second")
    study.add_texts(stories(1))
    with monkeypatch.context() as patched:
        patched.setattr(reservations, "RESERVED_FOR", timedelta(0))
        assert study.next(first) == 0
    assert study.next(second) == 0
    assert study.task(first) is NoTask.HELD_BY_OTHERS


def test_people_on_two_processes_never_get_the_same_document(study, other_process):
    study.add_texts(stories(60))
    people = [
        (process, study.add_user(f"{n}")) for n, process in enumerate([study, other_process] * 2)
    ]
    with ThreadPoolExecutor(4) as threads:
        asked = list(threads.map(lambda person: label_all(*person), people))
    assert sorted(position for each in asked for position in each) == list(range(60))


def test_a_model_that_lags_behind_an_import_does_not_repeat_a_refused_pick(study, monkeypatch):
    study.add_texts(["oil one", "wheat two"])
    study.answer(1 - study.next(), "0")
    study.answer(study.next(), Kind.SKIP)
    other = study.add_user("Other")
    monkeypatch.setattr(feature_cache, "_QUICK_TO_BUILD", 0)
    study.add_rows([("text", "keep"), ("oil one", "1"), ("wheat two", "0")], label="keep")
    assert study.task(other) is NoTask.PREPARING


def test_an_answer_from_a_tab_whose_document_was_released_still_counts_as_picked(study):
    picked, question = study.add_texts(stories(5)).next(), study.question
    with study.database.write() as session:
        reservations.release(session, question, study.lead)
    study.answer(picked, "1")
    with study.database.read() as session:
        assert session.get(LabelRow, (question.id, picked)).origin is Origin.PICKED
