"""What one more label would do to the margin: bounds for many candidates, or exactly for one.

Everything is in terms of W = ‖w‖², and the margin is W^−½.
docs/methods/selection.md derives the bounds.
"""

from dataclasses import dataclass

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.binary import Svm
from halver.learning.svm.dual import solve_complementary

_LEAST = 1e-12
"""Where a prior alone gets every label right, W is 0 and the margin would be infinite."""


@dataclass(frozen=True)
class Bounds:
    low: Floats
    high: Floats


class Lookahead:
    """Refits of `svm` with one of `candidates` added. Class weights stay as they are."""

    def __init__(self, svm: Svm, candidates: Rows, gram: Floats) -> None:
        """`gram` is the kernel between the candidates and the labelled documents."""
        self._svm = svm
        self._support = support = svm.alpha > 0
        # A candidate's line of Q when it is labelled +. Labelled −, the line changes sign.
        self._lines = (gram + svm.bias) * svm.signs
        self._own = svm.kernel.diagonal[candidates] + svm.bias
        self._priors = np.zeros(len(candidates)) + svm.prior_of(candidates)
        self._scores = self._lines @ svm.alpha + self._priors
        self._schur_all = self._own - _row_dots(self._lines @ np.linalg.inv(svm.q), self._lines)

        # For each unit of weight that a + candidate takes, how fast the support vectors lose
        # theirs, and how fast the other examples move away from the margin.
        to_support = self._lines[:, support]
        inverse, across = np.linalg.inv(svm.q[support][:, support]), svm.q[support][:, ~support]
        self._weight_loss = to_support @ inverse
        self._drift = self._lines[:, ~support] - self._weight_loss @ across
        self._schur_support = self._own - _row_dots(self._weight_loss, to_support)
        self._room = svm.q[~support] @ svm.alpha - svm.targets[~support]

        # Q pivoted on the support vectors, which come first, with a last line for a candidate.
        # A refit then solves only for the few examples that join or leave them.
        loss = inverse @ across
        schur = svm.q[~support][:, ~support] - across.T @ loss
        self._tableau = np.pad(np.block([[inverse, -loss], [loss.T, schur]]), (0, 1))
        self._targets = np.append(svm.targets[support], svm.targets[~support])

    def bounds(self, sign: int) -> Bounds:
        """Encloses each candidate's W after it is given this label."""
        svm, support, nu = self._svm, self._support, self._svm.nu_by_sign[sign]
        shortfall = np.maximum(0, 1 - sign * self._scores)
        schur = self._schur_support + nu
        fastest_loss = (self._weight_loss * (sign / svm.alpha[support])).max(axis=1, initial=0)
        step = shortfall / np.maximum(schur, shortfall * fastest_loss)
        low = np.maximum(_LEAST, svm.squared_norm + step * (2 * shortfall - step * schur))

        # Paying slack for every constraint that this step leaves broken is feasible too.
        broken = np.minimum(0, self._room + (sign * step)[:, None] * self._drift)
        gap = _row_dots(broken, broken) / svm.nu.min()
        gap += (shortfall - step * schur) ** 2 / nu
        high = np.minimum(low + gap, svm.squared_norm + shortfall**2 / (self._schur_all + nu))
        return Bounds(low, np.maximum(low, high))

    def exact(self, candidate: int, sign: int) -> float:
        """W after the candidate at this index is given this label."""
        svm, tableau = self._svm, self._tableau
        loss, drift = sign * self._weight_loss[candidate], sign * self._drift[candidate]
        own = [self._schur_support[candidate] + svm.nu_by_sign[sign]]
        tableau[-1], tableau[:-1, -1] = np.concatenate([loss, drift, own]), np.append(-loss, drift)
        start = np.concatenate(
            [svm.alpha[self._support], self._room, [sign * self._scores[candidate] - 1]]
        )
        entered, remaining = solve_complementary(tableau, start)
        alpha = np.append(remaining[: len(loss)], entered[len(loss) :])
        targets = np.append(self._targets, 1 - sign * self._priors[candidate])
        return max(_LEAST, float(alpha @ targets))


def _row_dots(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", left, right))
