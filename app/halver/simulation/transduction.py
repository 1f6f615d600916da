"""The transductive SVM (Joachims, 1999), swapping many guesses at once on the squared hinge
(Sindhwani & Keerthi, 2006). It seeks a wide margin around the unlabelled documents too."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.binary import Svm

_HALVINGS = 16
"""The guesses start at 2⁻¹⁶ of a label's cost."""
_TOLERANCE = 1e-3


def transduce(svm: Svm, positives: int) -> Floats:
    """Each pool document's weight in f, given how many of the unlabelled ones are positive."""
    size = len(svm.scores)
    open_rows = np.setdiff1d(np.arange(size), svm.rows)
    signs, weights = np.full(size, -1.0), np.zeros(size)
    signs[svm.rows], weights[svm.rows] = svm.signs, svm.signs * svm.alpha
    signs[open_rows[np.argsort(-svm.scores[open_rows], kind="stable")[:positives]]] = 1
    nu = np.where(signs > 0, svm.nu_by_sign[1], svm.nu_by_sign[-1])

    scores = svm.scores
    for halvings in range(_HALVINGS, -1, -1):
        nu[open_rows] = np.mean(list(svm.nu_by_sign.values())) * 2**halvings
        weights, scores = _refit(svm, signs, nu, weights, scores)
        while len(swapped := _pairs_to_swap(open_rows, signs, scores)):
            signs[swapped] *= -1
            weights, scores = _refit(svm, signs, nu, weights, scores)
    return weights


def _pairs_to_swap(open_rows: Rows, signs: Floats, scores: Floats) -> Rows:
    """Wherever a guessed + scores below a guessed −, exchanging the two lowers the objective."""
    ranked = open_rows[np.argsort(scores[open_rows], kind="stable")]
    plus, minus = ranked[signs[ranked] > 0], ranked[signs[ranked] < 0][::-1]
    pairs = min(len(plus), len(minus))
    count = np.count_nonzero(scores[plus[:pairs]] < scores[minus[:pairs]] - 1e-9)
    return np.concatenate([plus[:count], minus[:count]])


def _refit(
    svm: Svm, signs: Floats, nu: Floats, weights: Floats, scores: Floats
) -> tuple[Floats, Floats]:
    """Newton steps on the primal. None raises the objective, so the swapping must end."""

    def objective(weights: Floats, scores: Floats) -> float:
        return float(weights @ scores + (np.maximum(0, 1 - signs * scores) ** 2 / nu).sum())

    while True:
        rows = np.flatnonzero(signs * scores < 1)
        goal = np.zeros(len(weights))
        goal[rows] = _least_squares(svm, rows, signs[rows], nu[rows], weights[rows])
        goal_scores = svm.kernel.combine(rows, goal[rows]) + svm.bias * goal.sum()
        steps = [
            (weights + size * (goal - weights), scores + size * (goal_scores - scores))
            for size in (0, 1, 1 / 2, 1 / 4, 1 / 16, 1 / 64)
        ]
        values = [objective(*step) for step in steps]
        weights, scores = steps[int(np.argmin(values))]
        if min(values) >= values[0] * (1 - _TOLERANCE):
            return weights, scores


def _least_squares(svm: Svm, rows: Rows, signs: Floats, nu: Floats, start: Floats) -> Floats:
    """Solves (K + bias + νI)·weights = signs among these rows, by conjugate gradients."""
    kernel = svm.kernel if len(rows) == len(svm.scores) else svm.kernel.subset(rows)
    everything, shape = np.arange(len(rows)), (len(rows), len(rows))
    scale = kernel.diagonal + svm.bias + nu

    def times(weights: Floats) -> Floats:
        scores = kernel.combine(everything, weights) + svm.bias * float(weights.sum())
        return scores + nu * weights

    matrix = LinearOperator(shape, times, dtype=float)
    preconditioner = LinearOperator(shape, lambda residual: residual / scale, dtype=float)
    return np.asarray(cg(matrix, signs, start, rtol=_TOLERANCE, M=preconditioner)[0])
