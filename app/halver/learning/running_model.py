"""Carries an SVM along between two exact fits, at a cost that does not grow with the labels.

Each new label takes one Newton step on its own loss, as in AROW (Crammer, Kulesza & Dredze, 2009).
The fitted labels resist that step through a rough inverse of the SVM's Hessian: whole for the
bias and the dense blocks, where documents overlap most, and diagonal for the terms.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from halver.learning.arrays import Arrays, Floats, Rows
from halver.learning.block_kernel import BlockKernel
from halver.learning.linear_model import LinearModel
from halver.learning.svm import Svm


@dataclass(frozen=True, eq=False)
class RunningModel:
    linear: LinearModel
    _svm: Svm
    _kernel: BlockKernel
    _term_freedom: Arrays
    _dense_freedom: Floats
    _pulls: Mapping[int, float]
    """α·y of the documents that have changed since the fit."""

    @classmethod
    def of(cls, svm: Svm, kernel: BlockKernel) -> "RunningModel":
        support, sparse = svm.rows[svm.alpha > 0], kernel.features.sparse
        shares = {name: share for name, share in kernel.shares.items() if name in sparse}
        # A document's own rare terms can take up a change, so they count as slack.
        holds = 1 / (svm.nu[svm.alpha > 0] + sum(shares.values()))
        terms = {
            name: share / (1 + share * (holds.astype(np.float32) @ sparse[name][support] ** 2))
            for name, share in shares.items()
        }
        dense = _dense(kernel, support)
        prior = [svm.bias]
        for name in _dense_names(kernel):
            prior += [kernel.shares[name]] * kernel.features.dense[name].shape[1]
        freedom = np.linalg.inv(np.diag(np.reciprocal(prior)) + dense.T @ (holds[:, None] * dense))
        return cls(LinearModel.of(svm), svm, kernel, terms, freedom, {})

    def after(self, changes: Iterable[tuple[int, bool | None]]) -> "RunningModel":
        """With these labels given, corrected or, for None, taken back."""
        weights = {name: block.copy() for name, block in self.linear.weights.items()}
        intercept, pulls = self.linear.intercept, dict(self._pulls)
        for row, positive in changes:
            (dense,) = _dense(self._kernel, np.array([row]))
            dense_step, names = self._dense_freedom @ dense, _dense_names(self._kernel)
            score = float(dense @ np.concatenate([[intercept], *(weights[n] for n in names)]))
            reach, term_steps = float(dense @ dense_step), []
            for name, freedom in self._term_freedom.items():
                block = self._kernel.features.sparse[name]
                part = slice(*block.indptr[row : row + 2])
                columns, values = block.indices[part], block.data[part]
                term_steps.append((name, columns, step := freedom[columns] * values))
                score += float(weights[name][columns] @ values)
                reach += float(step @ values)

            old, new = pulls.get(row, self._fitted_pull(row)), 0.0
            if positive is not None:
                sign = 1 if positive else -1
                shortfall = max(0, 1 - sign * (score - old * reach))
                new = sign * shortfall / (reach + self._svm.nu_by_sign[sign])
            pulls[row] = new

            for name, columns, step in term_steps:
                weights[name][columns] += (new - old) * step
            ends = np.cumsum([1, *(len(weights[name]) for name in names)])
            bias_step, *steps, _ = np.split((new - old) * dense_step, ends)
            intercept += float(bias_step[0])
            for name, step in zip(names, steps, strict=True):
                weights[name] += step
        return replace(self, linear=LinearModel(weights, intercept), _pulls=pulls)

    def _fitted_pull(self, row: int) -> float:
        svm = self._svm
        place = np.searchsorted(svm.rows, row) % len(svm.rows)
        return float(svm.alpha[place] * svm.signs[place]) if svm.rows[place] == row else 0


def _dense_names(kernel: BlockKernel) -> list[str]:
    return [name for name in kernel.shares if name in kernel.features.dense]


def _dense(kernel: BlockKernel, rows: Rows) -> Floats:
    """A 1 for the bias, then the dense blocks."""
    blocks = [kernel.features.dense[name][rows] for name in _dense_names(kernel)]
    return np.hstack([np.ones((len(rows), 1)), *blocks])
