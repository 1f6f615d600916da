"""Carries an SVM along between two exact fits, at a cost that does not grow with the labels.

It solves the SVM's own dual over a working set, and holds every other α where it is (Osuna, Freund
& Girosi, 1997). The set starts as a sample of the support vectors, and each new label displaces its
oldest member. No step can worsen the dual, and with few labels the steps are all but exact.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.binary import Svm, dual_matrix
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.dual import solve_exactly
from halver.learning.svm.linear_model import LinearModel

WORKING_SET = 128


@dataclass(frozen=True, eq=False)
class RunningModel:
    linear: LinearModel
    _svm: Svm
    kernel: BlockKernel
    _rows: Rows
    _gram: Floats
    _pulls: Floats
    """α·y of the working set."""
    _left_at: Mapping[int, float]
    """α·y of the documents that have left the working set."""

    @classmethod
    def of(cls, svm: Svm, kernel: BlockKernel) -> "RunningModel":
        places = np.random.default_rng(0).permutation(np.flatnonzero(svm.alpha > 0))[:WORKING_SET]
        rows, pulls = svm.rows[places], (svm.alpha * svm.signs)[places]
        gram = kernel.gram(rows, rows) if svm.gram is None else svm.gram[np.ix_(places, places)]
        return cls(LinearModel.of(svm), svm, kernel, rows, gram, pulls, {})

    def after(self, changed: Sequence[int], labels: Mapping[int, bool]) -> "RunningModel":
        """The labels of `changed` have been given, corrected or taken back since."""
        model, step = self, WORKING_SET // 2
        distinct = np.fromiter(dict.fromkeys(changed), np.intp)
        for start in range(0, len(distinct), step):
            model = model._working_on(distinct[start : start + step])._solved(labels)
        return model

    def _working_on(self, new: Rows) -> "RunningModel":
        stays = np.flatnonzero(~np.isin(self._rows, new))[len(new) - WORKING_SET :]
        rows = np.concatenate([self._rows[stays], new])
        gram = np.empty((len(rows), len(rows)))
        gram[: len(stays), : len(stays)] = self._gram[stays][:, stays]
        gram[:, len(stays) :] = self.kernel.gram(rows, new)
        gram[len(stays) :] = gram[:, len(stays) :].T

        leaves = np.delete(np.arange(len(self._rows)), stays)
        leaving = zip(self._rows[leaves].tolist(), self._pulls[leaves].tolist(), strict=True)
        left_at = {**self._left_at, **dict(leaving)}
        entering = [left_at.get(row, self._fitted_pull(row)) for row in new.tolist()]
        pulls = np.concatenate([self._pulls[stays], entering])
        return replace(self, _rows=rows, _gram=gram, _pulls=pulls, _left_at=left_at)

    def _solved(self, labels: Mapping[int, bool]) -> "RunningModel":
        svm, working = self._svm, self.kernel.subset(self._rows)
        recentring = svm.intercept - svm.bias * float(svm.alpha @ svm.signs)
        own = (self._gram + svm.bias) @ self._pulls
        by_the_rest = self.linear.scores(working.features) - recentring - own

        signs = np.array([2 * labels.get(row, 0.5) - 1 for row in self._rows.tolist()])
        live, pulls = signs != 0, np.zeros(len(signs))
        q = dual_matrix(self._gram[live][:, live], signs[live], svm.bias, svm.nu_by_sign)
        guess, shortfalls = (self._pulls * signs > 0)[live], (1 - signs * by_the_rest)[live]
        guess[-1:] = True
        pulls[live] = signs[live] * solve_exactly(q, guess, shortfalls)

        moves = pulls - self._pulls
        weights = working.weight_vector(np.arange(len(moves)), moves)
        for name, block in weights.items():
            block += self.linear.weights[name]
        intercept = self.linear.intercept + svm.bias * float(moves.sum())
        return replace(self, linear=LinearModel(weights, intercept), _pulls=pulls)

    def _fitted_pull(self, row: int) -> float:
        svm = self._svm
        place = np.searchsorted(svm.rows, row) % len(svm.rows)
        return float(svm.alpha[place] * svm.signs[place]) if svm.rows[place] == row else 0
