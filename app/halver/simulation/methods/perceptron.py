"""The perceptron in its dual form, on labels taken in random order."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from halver.learning.arrays import Floats
from halver.learning.strategies.random_order import Random
from halver.learning.svm.binary import Svm
from halver.simulation.methods.svm import SvmLearner
from halver.simulation.run import Run

LEARNING_RATE = 0.1
_MOST_PASSES = 50


def passes(gram: Floats, signs: Floats) -> Iterator[Floats]:
    """The examples' weights after each pass over them, for ever. `gram` includes the bias."""
    weights, scores = np.zeros(len(signs)), np.zeros(len(signs))
    while True:
        for index, sign in enumerate(signs):
            if sign * scores[index] <= 0:
                weights[index] += LEARNING_RATE * sign
                scores += LEARNING_RATE * sign * gram[index]
        yield weights.copy()


class Perceptron(SvmLearner):
    """It sees the same labels and kernel as the SVM under Random, and differs only in the fit."""

    uses_prior_and_cut = False

    def __init__(self, run: Run) -> None:
        super().__init__(run, Random())

    def weights(self, svm: Svm) -> Floats:
        gram = svm.kernel.gram(svm.rows, svm.rows) + svm.bias
        for weights in islice(passes(gram, svm.signs), _MOST_PASSES):
            if (svm.signs * (gram @ weights) > 0).all():
                break
        return np.asarray(np.bincount(svm.rows, weights, len(self.run.rows)), float)
