"""Asks as the ordinary SVM does, and answers with a transductive SVM of the same labels."""

import numpy as np

from halver.learning.arrays import Floats
from halver.learning.strategies.base import Strategy
from halver.learning.svm.binary import Svm
from halver.simulation.methods.svm import SvmStudent
from halver.simulation.run import Run
from halver.simulation.transduction import transduce


class TransductiveStudent(SvmStudent):
    def __init__(self, run: Run, strategy: Strategy, knows_share: bool) -> None:
        super().__init__(run, strategy)
        self._knows_share = knows_share

    def weights(self, svm: Svm) -> Floats:
        unlabelled = np.delete(self.run.truth, svm.rows)
        guess = round(len(unlabelled) * float(np.mean(svm.signs > 0)))
        return transduce(svm, int(unlabelled.sum()) if self._knows_share else guess)
