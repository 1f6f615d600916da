"""What is done ahead or beside the requests changes no pick, and leaves nothing behind."""

import gc
import threading
import weakref

import pytest

from halver.labelling import history, undo
from halver.learning import learner, shortlist
from halver.selection import errand, foresight, two_class_model
from halver.selection.many_class_model import ManyClassModel
from halver.selection.two_class_model import TwoClassModel
from halver.store.projects import Role
from tests.support.corpus import is_oil, stories

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def idle(monkeypatch):
    """Waits for the background, as a person who reads does."""
    for module in (errand, foresight):
        monkeypatch.setattr(module, "HEAD_START_SECONDS", 0)
    earlier = set(threading.enumerate())

    def wait():
        for thread in set(threading.enumerate()) - earlier:
            thread.join()

    return wait


@pytest.fixture
def large(monkeypatch):
    """A small corpus is treated as a large one."""
    monkeypatch.setattr(two_class_model, "SCORED_WHOLE", 50)
    monkeypatch.setattr(shortlist, "SIZE", 30)
    monkeypatch.setattr(shortlist, "_FEWEST_LEFT", 5)


def started(study, size=120):
    study.add_texts(stories(size)).answer(0, "1")
    study.answer(1, "0")
    return study


def on_this_thread(monkeypatch, owner, name):
    """A list that grows with every call that a request would have waited for."""
    calls, original = [], getattr(owner, name)

    def counted(*args):
        if threading.current_thread() is threading.main_thread():
            calls.append(args)
        return original(*args)

    monkeypatch.setattr(owner, name, counted)
    return calls


def pick_of(process):
    with process.workspace.selection.model(process.question) as model:
        return model.pick(process.question, []).position


@pytest.mark.parametrize("classes", [2, 3])
def test_a_foreseen_pick_is_the_one_that_would_be_made(
    study, other_process, idle, monkeypatch, classes
):
    started(study)
    if classes == 3:
        study.configure(classes=["oil", "wheat", "rest"])
    values = list(study.question.classes.names)
    made = on_this_thread(monkeypatch, TwoClassModel if classes == 2 else ManyClassModel, "_choose")
    position = study.next()
    for turn in range(8):
        idle()
        study.answer(position, values[turn % classes])
        expected = pick_of(other_process)
        made.clear()
        position = study.next()
        assert (position, made) == (expected, [])


def test_a_foreseen_pick_is_dropped_when_something_else_has_changed(study, other_process, idle):
    started(study)
    for change in (
        lambda: study.answer(1, "1"),
        lambda: study.answer(50, "0"),
        lambda: study.configure(strategy="likeliest"),
    ):
        position = study.next()
        idle()
        study.answer(position, is_oil(position))
        change()
        expected = pick_of(other_process)
        assert study.next() == expected


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("goal", ["classify", "find-all"])
def test_a_shortlist_leads_through_the_whole_pool_with_every_label(study, goal):
    started(study, 70).configure(goal=goal)
    asked = []
    for count in range(2, 70):
        task = study.task()
        assert task.labels_used == count
        asked.append(task.document.position)
        study.answer(asked[-1], is_oil(asked[-1]))
    assert sorted(asked) == list(range(2, 70))


@pytest.mark.usefixtures("large")
def test_a_match_that_is_undone_comes_next_although_the_list_was_drawn_without_it(study):
    started(study).configure(goal="find-all")
    for position in range(0, 120, 4):
        study.answer(position, True)
    assert not is_oil(pick_of(study))
    question = study.question
    with study.database.write() as session:
        (entry,) = history.latest(session, question, study.lead, 1)
        undone = undo.undo(session, question, study.lead, entry.vote.answer_id).position
    assert pick_of(study) == undone == 116


def test_a_team_with_many_labels_waits_for_no_fit(study, idle, monkeypatch):
    monkeypatch.setattr(two_class_model, "EXACT_LABELS", 0)
    people = [started(study).add_user("Ann", Role.ANNOTATOR), study.lead]
    held = {person.id: study.next(person) for person in people}
    idle()
    fits = on_this_thread(monkeypatch, learner, "fit")
    for count, person in enumerate(people * 15, 3):
        study.answer(held[person.id], is_oil(held[person.id]), person)
        task = study.task(person)
        assert task.labels_used == count
        assert task.document.position not in held.values()
        held[person.id] = task.document.position
    assert fits == []
    oil = [row["label"] or row["label_predicted"] for row in study.export()]
    assert sum((value == "1") == is_oil(row) for row, value in enumerate(oil)) > 110


@pytest.mark.usefixtures("large")
def test_answers_that_were_not_given_are_freed_without_the_garbage_collector(study, idle):
    def models():
        return sum(type(each) is TwoClassModel for each in gc.get_objects())

    started(study)
    gc.collect()
    gc.disable()
    try:
        before = models()
        for _ in range(6):
            position = study.next()
            idle()
            study.answer(position, is_oil(position))
        assert models() - before == 3  # the present one, and one for each answer
    finally:
        gc.enable()


@pytest.mark.usefixtures("large")
def test_an_idle_project_gives_its_features_back(study, idle):
    started(study).answer(study.next(), "0")
    study.next()
    idle()
    with study.workspace.selection.picker(study.question) as model:
        features = weakref.ref(model.corpus.representation.features)
    del model
    study.workspace.selection.release_idle(3600)
    assert features() is not None
    study.workspace.selection.release_idle(0)
    assert features() is None
    assert study.task().labels_used == 3
