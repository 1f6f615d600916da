import weakref

import numpy as np
import pytest

from halver.simulation import Documents, Plan
from halver.simulation.methods import CLASS_METHODS, DEFAULT_CLASS_METHOD, method_named
from halver.simulation.replay import annotate
from halver.simulation.run import Experiment, Run
from halver.store.projects import Role
from tests.simulation.stories import stories as topic_stories
from tests.support.corpus import is_oil, stories
from tests.support.limits import limit_exact_labels, use_shortlist

pytestmark = pytest.mark.backend("sqlite")

LABELS = 30
TEXTS, TOPICS = topic_stories(150)
CODES = np.unique(TOPICS, return_inverse=True)[1]


def simulated(truth, method, goal, people):
    kernels = {1: Documents(TEXTS).kernel(goal=goal)}
    experiment = Experiment(Plan(goal=goal, people=people, start_labels=6), truth, None, kernels)
    run = Run(experiment, rows=np.arange(len(TEXTS)), test=np.arange(0), seed=0)
    (asked,) = annotate(run, method.start(run), [LABELS])
    return asked


def served(study, values, people):
    team = [study.lead, *(study.add_user(f"User {n}", Role.ANNOTATOR) for n in range(people - 1))]
    asked = list(range(6))
    for position in asked:
        study.answer(position, values[position])
    screens = [(person, study.next(person)) for person in team]
    while len(asked) < LABELS:
        person, position = screens.pop(0)
        study.answer(position, values[position], person)
        asked.append(position)
        task = study.task(person)
        assert task.labels_used == len(asked)
        screens.append((person, task.document.position))
    return asked


@pytest.mark.parametrize("people", [1, 3])
@pytest.mark.parametrize("size", ["small", "shortlist", "shortlist and many labels"])
@pytest.mark.parametrize(
    ("goal", "strategy"), [("classify", "reach"), ("classify", "ratio"), ("find-all", "likeliest")]
)
def test_the_server_picks_as_the_simulation_does(study, monkeypatch, goal, strategy, size, people):
    if "shortlist" in size:
        use_shortlist(monkeypatch)
    if "many labels" in size:
        limit_exact_labels(monkeypatch, 12)
    truth = CODES[0] == CODES
    study.add_texts(TEXTS).configure(goal=goal)
    study.configure(strategy=strategy)
    expected = simulated(truth, method_named(strategy), goal, people)
    assert served(study, truth.tolist(), people) == expected


@pytest.mark.parametrize("people", [1, 3])
def test_the_same_holds_for_many_classes(study, people):
    study.add_texts(TEXTS).configure(classes=sorted(set(TOPICS)))
    values = np.array(list(study.question.classes.names))[CODES].tolist()
    expected = simulated(CODES, CLASS_METHODS[DEFAULT_CLASS_METHOD], "classify", people)
    assert served(study, values, people) == expected


def started(study, size=120):
    study.add_texts(stories(size)).answer(0, "1")
    study.answer(1, "0")
    return study


def pick_of(process):
    model = process.workspace.selection.model(process.question)
    return model.pick(process.question, []).position


@pytest.mark.parametrize("goal", ["classify", "find-all"])
def test_a_shortlist_leads_through_the_whole_pool_with_every_label(study, goal, monkeypatch):
    use_shortlist(monkeypatch)
    started(study, 70).configure(goal=goal)
    asked = []
    for count in range(2, 70):
        task = study.task()
        assert task.labels_used == count
        asked.append(task.document.position)
        study.answer(asked[-1], is_oil(asked[-1]))
    assert sorted(asked) == list(range(2, 70))


def test_a_match_that_is_undone_comes_next_although_a_list_was_drawn_without_it(study, monkeypatch):
    use_shortlist(monkeypatch)
    started(study).configure(goal="find-all")
    for position in range(0, 120, 4):
        study.answer(position, True)
    assert not is_oil(pick_of(study))
    assert study.undo() == pick_of(study) == 116


def test_a_model_that_a_page_holds_does_not_change_with_later_answers(study):
    model = started(study).workspace.selection.model(study.question)
    before = model.predict().scores.tolist()
    study.answer(study.next(), "1")
    assert study.task().labels_used == 3
    assert model.labels == {0: "1", 1: "0"}
    assert model.predict().scores.tolist() == pytest.approx(before)


def test_an_idle_project_gives_its_features_back(study):
    started(study).answer(study.next(), "0")
    model = study.workspace.selection.model(study.question)
    features = weakref.ref(model.corpus.representation.features)
    del model
    study.workspace.selection.release_idle(3600)
    assert features() is not None
    study.workspace.selection.release_idle(0)
    assert features() is None
    assert study.task().labels_used == 3
