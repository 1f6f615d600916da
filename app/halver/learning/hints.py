"""Another tool's labels as a prior. People's answers decide how much it weighs.

A ridge regression turns the hints into weights for the features. So they reach the rows that have
none, and a stored model needs only the text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv, solve

from halver.learning.arrays import Floats, Rows
from halver.learning.sampling import round_robin
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.prior import Prior

_FITTED = 3000
_RIDGE = 1.0
_FEWEST_TO_TEST, _LEAST_LIKENESS = 100, 0.05
_NOISE, _SCALE = 0.4, 0.7
"""Of the Gaussian process, in the SVM's kernel, as which the answers are read."""
_STEP = 0.025
_TRUSTS = _STEP * np.arange(-60, 61)
_KINDS = [(0.15, 0.35, 0.2), (0.8, 0.0, 0.02), (0.05, -0.35, 0.2)]
"""Good, useless and reversed hints: how likely each is, and the mean and spread of its trust."""
_BELIEF = sum(p / sd * np.exp(-(((_TRUSTS - mean) / sd) ** 2) / 2) for p, mean, sd in _KINDS)


class HintTable(NamedTuple):
    rows: Rows
    classes: Sequence[int]
    """Of two classes, only the +."""
    values: Floats
    """Rows × classes. The higher, the likelier."""


@dataclass(frozen=True, eq=False)
class Hints:
    by_class: Mapping[int, Prior]
    """Each has a mean of 0. Together they have a deviation of 1."""
    weight: float
    """What they add to a score at a trust of 1, per deviation."""
    _latest: dict[object, dict[int, Prior]] = field(default_factory=dict)

    @classmethod
    def fit(cls, table: HintTable, kernel: BlockKernel, weight: float) -> "Hints | None":
        """None where the hints have nothing to do with the texts."""
        chosen = _balanced_sample(table.values)
        rows, values = table.rows[chosen], table.values[chosen]
        if not len(rows) or not (varies := np.ptp(values, axis=0) > 0).any():
            return None
        values = (values - values.mean(axis=0))[:, varies]
        inverse = inv(kernel.gram(rows, rows) + 1 + _RIDGE * np.eye(len(rows)))
        pulls = inverse @ values
        left_out = values - pulls / inverse.diagonal()[:, None]
        likeness = (left_out * values).sum() / np.linalg.norm(left_out) / np.linalg.norm(values)
        if len(rows) >= _FEWEST_TO_TEST and likeness < max(_LEAST_LIKENESS, 3 / len(rows) ** 0.5):
            return None
        models = (LinearModel(kernel.weight_vector(rows, each), 0) for each in pulls.T)
        priors = [Prior.standardised(model, kernel.features) for model in models]
        # On one scale, so that the class that the tool names stays ahead of the others.
        sizes = values.std(axis=0) / np.sqrt(values.var(axis=0).mean())
        each = zip(np.compress(varies, table.classes).tolist(), sizes.tolist(), priors, strict=True)
        found = {label: size * prior for label, size, prior in each if prior}
        return cls(found, weight) if found else None

    def trust(self, classes: Sequence[int], rows: Rows, residuals: Floats, gram: Floats) -> float:
        """The expected weight. `residuals` are each class's signs less its other priors."""
        hinted = np.array([self._scores(label, rows) for label in classes])
        solved = solve(gram + 1 + _NOISE * np.eye(len(rows)), hinted.T).T
        fits = _TRUSTS * (solved * residuals).sum() - _TRUSTS**2 * (solved * hinted).sum() / 2
        belief = np.log(_BELIEF) + fits / _SCALE
        mean = np.average(_TRUSTS, weights=np.exp(belief - belief.max()))
        # Rounded, so that most answers leave the priors as they are.
        return _STEP * round(float(mean) / _STEP)

    def added_to(self, priors: Mapping[int, Prior], trust: float) -> dict[int, Prior]:
        key = trust, *((label, prior.key) for label, prior in priors.items())
        if (found := self._latest.get(key)) is None:
            found = {label: self.weight * trust * hint for label, hint in self.by_class.items()}
            found |= {c: found[c] + prior if c in found else prior for c, prior in priors.items()}
            self._latest.clear()
            self._latest[key] = found
        return found

    def of_rows(self, rows: Rows) -> "Hints":
        """For a pool of only these documents."""
        return Hints(
            {c: Prior(hint.scores[rows]) for c, hint in self.by_class.items()}, self.weight
        )

    def _scores(self, label: int, rows: Rows) -> Floats:
        return self.by_class[label].scores[rows] if label in self.by_class else np.zeros(len(rows))


def _balanced_sample(values: Floats) -> Rows:
    """The hinted classes take turns, so that a rare one keeps all it has."""
    if len(values) <= _FITTED:
        return np.arange(len(values))
    order = np.random.default_rng(0).permutation(len(values))
    is_high = values[:, 0] > (values.min() + values.max()) / 2
    groups = (is_high if values.shape[1] == 1 else values.argmax(axis=1))[order]
    return np.sort(order[round_robin(groups, _FITTED)])
