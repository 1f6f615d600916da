import numpy as np
import pytest
from scipy.sparse import csr_array, hstack

from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.svm.gram_cache import gram_block
from halver.learning.svm.kernels import LinearKernel
from halver.learning.svm.linear_model import LinearModel
from tests.support.features import stack
from tests.support.problems import fit_svm


def taught(features, rows, goal="classify"):
    kernel, settings = kernel_for(features, goal)
    learner = Learner(Pool(kernel), settings)
    for row in rows:
        learner.teach([Label(row, row % 4 == 0)])
        _ = learner.svm  # refit after every label, as in use
    return learner


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize(("rows", "columns"), [(5, 1), (5, 3), (200, 3), (200, 50), (50, 50)])
def test_it_is_the_dot_product_of_the_scaled_blocks(story_corpus, goal, rows, columns):
    features = story_corpus.features
    kernel, _ = kernel_for(features, goal)
    scaled = [csr_array(features.blocks[n], dtype=float) * s**0.5 for n, s in kernel.shares.items()]
    plain = LinearKernel(hstack(scaled, format="csr"))
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(240)[:rows], rng.permutation(240)[:columns]
    weights = rng.normal(size=len(columns))
    assert kernel.features is features
    assert kernel.diagonal == pytest.approx(plain.diagonal, abs=1e-12)
    assert kernel.gram(rows, columns) == pytest.approx(plain.gram(rows, columns), abs=1e-12)
    expected = plain.combine(columns, weights)
    assert kernel.combine(columns, weights) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("is_square", [True, False])
def test_what_is_kept_between_picks_changes_no_value(story_corpus, is_square):
    kernel, _ = kernel_for(story_corpus.features)
    weights = kernel.weight_vector(np.arange(4), np.array([1.0, -1, 2, -2]))
    scores, rng, known = (
        LinearModel(weights, 0).scores(kernel.features),
        np.random.default_rng(0),
        None,
    )
    rows = np.arange(100, 140)
    for step in range(30):
        rows = np.delete(rows, rng.integers(len(rows)))
        if step % 3:
            rows = np.insert(rows, rng.integers(len(rows)) * (step % 2), step)
        if step % 10 == 9:
            rows = rng.permutation(rows)
        known = gram_block(kernel, rows, rows if is_square else rows[2:], known)
        assert known.matrix == pytest.approx(kernel.gram(rows, known.columns), abs=1e-12)
        assert np.array_equal(kernel.dot_of(rows, weights), scores[rows])


@pytest.mark.parametrize("goal", GOALS.values(), ids=GOALS)
def test_a_goal_names_a_strategy_and_keeps_unit_length(goal):
    assert goal.default_strategy in STRATEGIES
    assert sum(goal.with_embeddings.shares.values()) == pytest.approx(1)
    assert sum(goal.words_alone.shares.values()) == pytest.approx(1)


def test_a_few_labels_sort_the_stories(story_corpus):
    scores = taught(story_corpus.features, range(12)).svm.scores
    assert np.mean((scores > 0) == (np.arange(240) % 4 == 0)) > 0.9


def test_find_all_reads_the_positives_first(story_corpus):
    learner = taught(story_corpus.features, range(2), "find-all")
    strategy = STRATEGIES[GOALS["find-all"].default_strategy].strategy
    for _ in range(65):
        row = int(learner.choose(strategy)[0])
        learner.teach([Label(row, row % 4 == 0, queried=True)])
    assert sum(learner.labels.values()) == 60


def test_the_weight_vector_scores_new_texts_and_subsets(stories, story_corpus):
    fitted = taught(story_corpus.features, range(12)).svm
    model = LinearModel.from_arrays(fitted.linear().to_arrays())
    rows = np.array([200, 7, 31])
    assert list(model.scores(story_corpus.features.take(rows))) == list(fitted.scores[rows])
    anew = story_corpus.featurizer.transform([stories[200]])
    assert model.scores(anew) == pytest.approx(fitted.scores[200], abs=1e-5)


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_order_of_labelling_decides_no_tie(story_corpus, name):
    tripled = stack([story_corpus.features] * 3)
    forwards, backwards = taught(tripled, range(14)), taught(tripled, range(13, -1, -1))
    strategy = STRATEGIES[name].strategy
    assert list(forwards.choose(strategy, 9)) == list(backwards.choose(strategy, 9))
    assert list(forwards.svm.scores[:240]) == list(forwards.svm.scores[480:])


def test_the_solver_for_many_labels_agrees_with_the_exact_one(story_corpus, monkeypatch):
    kernel, settings = kernel_for(story_corpus.features)
    labels = {row: row % 3 == 0 for row in range(150)}
    exact = fit_svm(kernel, labels, settings)
    monkeypatch.setattr("halver.learning.model.EXACT_LABELS", 10)
    assert fit_svm(kernel, labels, settings).scores == pytest.approx(exact.scores, abs=1e-4)
