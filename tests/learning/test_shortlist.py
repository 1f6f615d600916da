import numpy as np
import pytest

from halver.learning import running_model, shortlist
from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.running_model import RunningModel
from halver.learning.shortlist import Shortlist
from halver.learning.strategies import STRATEGIES

SIMPLE = STRATEGIES["simple"].strategy


@pytest.fixture(autouse=True)
def short_lists(monkeypatch):
    monkeypatch.setattr(shortlist, "SIZE", 40)
    monkeypatch.setattr(shortlist, "_FEWEST_LEFT", 5)


def taught(corpus, rows, goal="classify"):
    kernel, settings = kernel_for(corpus.features, goal)
    learner = Learner(Pool(kernel), settings)
    learner.teach(Label(row, row % 4 == 0) for row in rows)
    return learner


@pytest.mark.parametrize("name", ["simple", "likeliest", "random"])
def test_a_new_list_picks_what_the_whole_pool_would(story_corpus, name):
    learner, strategy = taught(story_corpus, range(9)), STRATEGIES[name].strategy
    listed = Shortlist.draw(learner, strategy, avoid=[20])
    assert len(listed.rows) == 40
    for refit in (True, False):
        picks = strategy.choose(listed.situation(learner, [], refit), 10)
        assert picks.tolist() == learner.choose(strategy, 10, avoid=[20]).tolist()


def test_it_offers_nothing_answered_or_avoided_and_gives_up_when_few_are_left(story_corpus):
    learner = taught(story_corpus, range(9))
    listed = Shortlist.draw(learner, SIMPLE)
    answered, undone, avoided, *rest = listed.rows.tolist()
    learner.teach([Label(answered, True), Label(undone, True)])
    learner.forget(undone)
    listed = listed.following(learner)
    assert listed.situation(learner, [avoided], False).candidates.tolist() == [undone, *rest]
    assert listed.situation(learner, rest, False) is None


def test_it_stops_serving_another_strategy_or_after_many_labels(story_corpus):
    learner = taught(story_corpus, range(9))
    listed = Shortlist.draw(learner, SIMPLE)
    assert listed.serves(learner, SIMPLE)
    assert not listed.is_aged(learner)
    assert not listed.serves(learner, STRATEGIES["likeliest"].strategy)
    learner.teach(Label(row, row % 4 == 0) for row in range(9, 150))
    assert listed.is_aged(learner)
    assert not listed.serves(learner, SIMPLE)


def test_a_positive_from_off_the_list_ages_it_at_once(story_corpus, monkeypatch):
    monkeypatch.setattr(shortlist, "_CHANGES_TO_AGE", 1)
    learner = taught(story_corpus, range(9))
    listed = Shortlist.draw(learner, SIMPLE)
    first, second, *_ = np.setdiff1d(learner.candidates([]), listed.rows).tolist()
    learner.teach([Label(int(listed.rows[0]), True), Label(first, False)])
    assert not listed.is_aged(learner)
    learner.teach([Label(second, True)])
    assert listed.is_aged(learner)


@pytest.mark.parametrize("goal", GOALS)
def test_the_running_model_follows_the_exact_one(story_corpus, goal):
    learner, features = taught(story_corpus, range(40), goal), story_corpus.features
    stale, running = learner.svm, RunningModel.of(learner.svm, learner.pool.kernel)
    assert running.linear.scores(features) == pytest.approx(stale.scores, abs=1e-5)

    wheat = range(41, 61, 4)  # a subject that was − so far
    learner.teach(Label(row, True) for row in wheat)
    scores = running.after(wheat, learner.labels).linear.scores(features)
    # Their spread, since a shift of all scores changes no order.
    assert np.std(scores - learner.svm.scores) < 0.5 * np.std(stale.scores - learner.svm.scores)


def test_the_running_model_takes_a_label_back(story_corpus):
    learner, features = taught(story_corpus, range(40)), story_corpus.features
    running = RunningModel.of(learner.svm, learner.pool.kernel)
    moved = running.after([41], learner.labels | {41: True})
    assert moved.linear.scores(features)[41] > learner.svm.scores[41] + 0.5
    undone = moved.after([41], learner.labels).linear.scores(features)
    assert undone == pytest.approx(learner.svm.scores, abs=1e-5)


def test_with_a_small_working_set_no_label_loses_its_pull(story_corpus, monkeypatch):
    monkeypatch.setattr(running_model, "WORKING_SET", 8)
    learner, features = taught(story_corpus, range(40)), story_corpus.features
    running = RunningModel.of(learner.svm, learner.pool.kernel)
    learner.teach(Label(row, row % 4 < 2) for row in range(60))
    for _ in range(60):  # over and over, the steps lead to the exact model
        running = running.after(range(60), learner.labels)
    assert running.linear.scores(features) == pytest.approx(learner.svm.scores, abs=0.05)


def test_a_fork_and_its_learner_leave_each_other_alone(story_corpus):
    learner = taught(story_corpus, range(9))
    before, fork = learner.svm.scores, learner.fork()
    fork.teach([Label(9, True)])
    learner.teach([Label(10, False)])
    assert fork.svm.scores[9] > before[9] + 0.5
    expected = taught(story_corpus, [*range(9), 10]).svm.scores
    assert learner.svm.scores == pytest.approx(expected)
