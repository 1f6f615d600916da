import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.simulation.transduction import transduce
from tests.support.problems import first_labels, fit_svm, problem


def transduced_scores(svm, positives):
    weights = transduce(svm, positives)
    return svm.kernel.combine(np.arange(len(weights)), weights) + svm.bias * weights.sum()


def test_labels_spread_to_documents_that_share_no_word_with_them():
    a, b, c, d = np.eye(4)
    texts = [a, c, d, b, *[a + b] * 6, *[c + d] * 6]
    svm = fit_svm(LinearKernel(csr_array(normalize(texts))), {0: True, 1: False}, SvmSettings())
    assert svm.scores[[2, 3]] == pytest.approx(0, abs=1e-9)  # so d is first guessed to be +
    assert np.sign(transduced_scores(svm, 7))[:4].tolist() == [1, -1, -1, 1]


@pytest.mark.parametrize("seed", range(4))
def test_result_is_the_svm_of_its_own_guesses_and_no_narrower_than_the_first_guesses(seed):
    features, truth = problem(seed, noise=0)
    kernel, labels, positives = LinearKernel(features), first_labels(truth, 6), truth[6:].sum()

    def refitted(scores):
        top = 6 + np.argsort(-scores[6:])[:positives]
        return fit_svm(kernel, {row: row in top for row in range(60)} | labels, SvmSettings())

    svm = fit_svm(kernel, labels, SvmSettings())
    scores = transduced_scores(svm, positives)
    assert scores == pytest.approx(refitted(scores).scores, abs=0.02)
    assert refitted(scores).margin >= refitted(svm.scores).margin


def test_with_nothing_left_to_guess_it_is_the_ordinary_svm():
    features, truth = problem(0)
    svm = fit_svm(LinearKernel(features), first_labels(truth, 60), SvmSettings())
    assert transduced_scores(svm, 0) == pytest.approx(svm.scores, abs=0.01)
