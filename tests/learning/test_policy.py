import numpy as np
import pytest

from halver.learning.description import description_prior
from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.model import fit
from halver.learning.policy import Policy
from halver.learning.strategies import MANY_CLASS_STRATEGY, STRATEGIES
from halver.learning.strategies.simple import Simple
from halver.learning.training_set import TrainingSet
from tests.support.limits import limit_exact_labels, use_shortlist

SIMPLE = Simple()


class Watched(Simple):
    """Keeps what it was given."""

    def query(self, model, candidates, pending=(), count=1):
        self.model, self.candidates = model, candidates.tolist()
        return super().query(model, candidates, pending, count)


def taught(corpus, count, goal="classify"):
    kernel, settings = kernel_for(corpus.features, goal)
    prior = description_prior("crude oil", goal, corpus.featurizer, corpus.features)
    learner = Learner(Pool(kernel), settings, prior)
    learner.teach(Label(row, row % 4 == 0, queried=True) for row in range(count))
    return learner


@pytest.mark.parametrize("name", ["simple", "likeliest", "random"])
def test_a_new_shortlist_picks_what_the_whole_pool_would(story_corpus, name, monkeypatch):
    strategy = STRATEGIES[name].strategy
    expected = taught(story_corpus, 3).choose(strategy, 10, avoid=[20]).tolist()
    use_shortlist(monkeypatch, 200)
    assert taught(story_corpus, 3).choose(strategy, 10, avoid=[20]).tolist() == expected


def test_the_whole_pool_is_scored_where_little_of_the_shortlist_is_open(story_corpus, monkeypatch):
    use_shortlist(monkeypatch)
    learner, strategy = taught(story_corpus, 10), Watched()
    learner.choose(strategy)
    listed = strategy.candidates
    assert 25 <= len(listed) <= 30
    learner.choose(strategy, avoid=listed[3:])
    assert set(strategy.candidates) == set(range(10, 240)) - set(listed[3:])


def test_a_match_that_was_searched_for_brings_its_like_onto_the_list(story_corpus, monkeypatch):
    use_shortlist(monkeypatch)
    learner, likeliest = taught(story_corpus, 40, "find-all"), STRATEGIES["likeliest"].strategy
    for row in range(1, 40, 4):
        learner.forget(row)
    oil = range(0, 240, 4)
    learner.teach(Label(row, True, queried=True) for row in oil)
    learner.teach(Label(row, False, queried=True) for row in range(42, 120, 4))
    learner.choose(likeliest)
    learner.teach([Label(1, True), Label(5, True)])
    assert (learner.choose(likeliest, 15) % 4 == 1).all()


@pytest.mark.parametrize("goal", GOALS)
def test_past_the_exact_limit_a_pick_still_follows_the_latest_labels(
    story_corpus, goal, monkeypatch
):
    learner, strategy = taught(story_corpus, 40, goal), Watched()
    stale = learner.svm.scores
    learner.teach(Label(row, True, queried=True) for row in range(41, 57, 4))  # a − subject so far
    exact = learner.svm.scores
    limit_exact_labels(monkeypatch, 30)
    learner.choose(strategy)
    assert len(strategy.model.rows) < len(learner.labels)
    # Their spread, since a shift of all scores changes no order.
    assert np.std(strategy.model.svm.scores - exact) < np.std(stale - exact)
    assert (strategy.model.svm.scores - stale)[57::4].mean() > (exact - stale)[57::4].mean() / 2


@pytest.mark.parametrize("goal", GOALS)
def test_a_working_set_without_new_labels_gives_the_checkpoints_model(
    story_corpus, goal, monkeypatch
):
    limit_exact_labels(monkeypatch, 10)
    kernel, settings = kernel_for(story_corpus.features, goal)
    policy, strategy = Policy(Pool(kernel), settings), Watched()
    training = TrainingSet.of({row: row % 4 == 0 for row in range(41)})
    policy.choose(training, strategy)
    assert len(strategy.model.rows) == 5
    assert strategy.model.svm.scores == pytest.approx(policy.model(training).svm.scores, abs=1e-3)


def test_preparing_checkpoints_spares_every_wait_and_changes_no_pick(story_corpus, monkeypatch):
    use_shortlist(monkeypatch)
    limit_exact_labels(monkeypatch, 20)
    kernel, settings = kernel_for(story_corpus.features)
    fits = []

    def counted(training, *rest):
        fits.append(len(training))
        return fit(training, *rest)

    prepared, labels = Policy(Pool(kernel), settings, counted), {0: True, 1: False}
    while len(labels) < 60:
        training = TrainingSet.of(labels, queried=labels)
        fits.clear()
        (row,) = prepared.choose(training, SIMPLE).tolist()
        assert len(labels) <= 20 or fits == []
        assert Policy(Pool(kernel), settings).choose(training, SIMPLE).tolist() == [row]
        prepared.checkpoint(training, SIMPLE, coming=True)
        labels[row] = row % 4 == 0


def test_past_the_exact_limit_many_classes_are_fitted_in_steps(story_corpus, monkeypatch):
    limit_exact_labels(monkeypatch, 20)
    kernel, settings = kernel_for(story_corpus.features)
    fits = []

    def counted(training, *rest):
        fits.append(len(training))
        return fit(training, *rest)

    running, labels = Policy(Pool(kernel), settings, counted), {row: row % 4 for row in range(32)}
    while len(labels) < 50:
        training = TrainingSet.of(labels)
        (row,) = running.choose(training, MANY_CLASS_STRATEGY).tolist()
        restarted = Policy(Pool(kernel), settings)
        assert restarted.choose(training, MANY_CLASS_STRATEGY).tolist() == [row]
        assert row not in labels
        labels[row] = row % 4
    assert fits == [20, 20]
