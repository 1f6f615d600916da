import numpy as np
import pytest

from halver.learning.corpus import featurize
from halver.learning.description import description_prior
from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.strategies.simple import Simple
from halver.learning.svm.prior import Prior


def described(corpus, description, goal="classify"):
    kernel, settings = kernel_for(corpus.features, goal)
    prior = description_prior(description, goal, corpus.featurizer, corpus.features)
    return Learner(Pool(kernel), settings, prior)


def answers_until_a_model(learner, truth):
    while learner.svm is None:
        row = int(learner.choose(Simple())[0])
        learner.teach([Label(row, bool(truth[row]), queried=True)])
    return list(learner.labels.values())


@pytest.mark.parametrize(
    ("subject", "description"), [(0, "Is this about crude oil?"), (1, "farmers, crops")]
)
def test_a_positive_comes_first_and_a_negative_next(story_corpus, subject, description):
    learner = described(story_corpus, description)
    assert answers_until_a_model(learner, np.arange(240) % 4 == subject) == [True, False]


@pytest.mark.parametrize("description", ["", "?", "zzzz"])
def test_words_that_fit_nothing_give_no_ranking(story_corpus, description):
    assert described(story_corpus, description).prior is None


def test_a_misleading_description_does_not_hold_up_the_start(story_corpus):
    learner = described(story_corpus, "oil crude barrel refinery pipeline drilling tanker")
    assert len(answers_until_a_model(learner, np.arange(240) % 4 == 3)) < 20


def test_the_ranking_passes_over_avoided_documents(story_corpus):
    learner = described(story_corpus, "oil")
    first, *others = learner.choose(Simple(), 3)
    assert list(learner.choose(Simple(), 2, avoid=[first])) == others


@pytest.mark.parametrize("goal", GOALS)
def test_the_description_still_counts_once_there_is_a_model(story_corpus, goal):
    gaps = []
    for description in ("", "farmers, crops"):
        learner = described(story_corpus, description, goal)
        learner.teach([Label(0, True), Label(2, False)])
        gaps.append(learner.svm.scores[1::4].mean() - learner.svm.scores[3::4].mean())
    assert gaps[1] > gaps[0] + GOALS[goal].words_alone.description


@pytest.mark.parametrize("goal", GOALS)
def test_the_weight_vector_holds_a_sum_of_priors(story_corpus, goal):
    learner = described(story_corpus, "crude oil", goal)
    learner.prior += -0.5 * described(story_corpus, "farmers", goal).prior
    learner.teach(Label(row, row % 4 == 0) for row in range(10))
    scores, few = learner.svm.scores, np.arange(20, 25)
    assert learner.svm.linear().scores(story_corpus.features) == pytest.approx(scores, abs=1e-5)
    assert learner.svm.scores_of(few) == pytest.approx(scores[few], abs=1e-5)


@pytest.mark.parametrize("name", ["ratio", "maxmin", "reach"])
def test_a_prior_that_gets_every_label_right_needs_no_support_vector(story_corpus, name):
    scores = np.where(np.arange(240) % 4 == 0, 2.0, -2.0)
    scores[77] = 0
    learner = Learner(Pool(kernel_for(story_corpus.features)[0]), prior=Prior(scores))
    learner.teach([Label(0, True), Label(1, False)])
    assert not learner.svm.alpha.any()
    chosen = learner.choose(STRATEGIES[name].strategy, 2).tolist()
    assert chosen[0] == 77


def test_a_search_for_every_match_leaves_a_stray_document_for_last(stories):
    corpus = featurize([*stories, "Zebras juggle marmalade."])
    assert corpus.prior("oil", "find-all").scores.argmin() == len(stories)
    assert corpus.prior("", "find-all") is None
