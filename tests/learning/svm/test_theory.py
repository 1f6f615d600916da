"""What the theory promises, on small problems full of copies and contradictions."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from halver.learning.learner import Label, Learner, Pool
from halver.learning.model import fit
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.learning.svm.lookahead import Lookahead
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet
from tests.support.problems import fit_svm

examples = settings(max_examples=60, deadline=None, derandomize=True, database=None)
vectors = st.tuples(*[st.integers(-1, 3)] * 4).filter(any)
weightings = st.builds(
    SvmSettings, st.sampled_from([0.01, 0.1, 1]), st.sampled_from([0, 1]), st.booleans()
)


@st.composite
def problems(draw):
    """A kernel, and labels of both classes for all of its documents but the last three."""
    classes = [True, False, *draw(st.lists(st.booleans(), max_size=14))]
    size = len(classes) + 3
    features = normalize(np.array(draw(st.lists(vectors, min_size=size, max_size=size)), float))
    return LinearKernel(csr_array(features)), dict(enumerate(classes))


@examples
@given(problems(), weightings, st.booleans())
def test_at_fixed_weights_another_label_never_widens_the_margin(problem, weighting, answer):
    kernel, labels = problem
    fixed = replace(weighting, balanced=False)
    before, after = (fit_svm(kernel, ls, fixed) for ls in (labels, {**labels, len(labels): answer}))
    assert after.margin <= before.margin * (1 + 1e-9)


@examples
@given(problems(), weightings, st.sampled_from([1, -1]), st.booleans())
def test_bounds_enclose_the_exact_value(problem, weighting, sign, has_prior_and_weights):
    kernel, labels = problem
    rng = np.random.default_rng(0)
    prior, weights = rng.normal(size=20), rng.uniform(0.3, 3, 20)

    def fitted(labels):
        training = TrainingSet.of(labels)
        if has_prior_and_weights:
            own = np.where(training.rows < len(problem[1]), weights[training.rows], 1)
            training = replace(training, weights=own, priors={1: Prior(prior)})
        return fit(training, Pool(kernel), weighting).svm

    svm, candidates = fitted(labels), len(labels) + np.arange(3)
    lookahead = Lookahead(svm, candidates, kernel.gram(candidates, svm.rows))
    exact = np.array([lookahead.exact(index, sign) for index in range(3)])
    bounds = lookahead.bounds(sign)
    assert (bounds.low <= exact * (1 + 1e-8)).all()
    assert (bounds.high >= exact * (1 - 1e-8)).all()
    # Looking ahead holds the class weights fixed, so this is true even where they are balanced.
    assert (exact >= svm.squared_norm * (1 - 1e-9)).all()
    if not weighting.balanced:
        refits = [fitted({**labels, row: sign > 0}) for row in candidates.tolist()]
        assert exact == pytest.approx([refit.squared_norm for refit in refits])


@examples
@given(problems(), weightings, st.data())
def test_order_of_labelling_does_not_change_the_model(problem, weighting, data):
    kernel, labels = problem
    learner = Learner(Pool(kernel), weighting)
    for row in data.draw(st.permutations(list(labels))):
        learner.teach([Label(row, labels[row])])
        updated = learner.svm  # each model starts from the one before
    assert updated.scores == pytest.approx(fit_svm(kernel, labels, weighting).scores, abs=1e-7)
