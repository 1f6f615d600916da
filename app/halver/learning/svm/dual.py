"""Solves the SVM's dual: minimise ½αᵀQα − tᵀα over α ≥ 0, for a positive definite Q.

A target t is 1, less what a prior score already gives that example.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.sparse.linalg import LinearOperator, cg

from halver.learning.arrays import Flags, Floats

_PATIENCE = 3
_EXACT = 1e-10
_ROUGH, _FINE = 1e-3, 1e-5
_MISSED = 1e-9
_FEWEST_ADDED = 32

Product = Callable[[Floats], Floats]


class FitError(ArithmeticError):
    """The solver found no solution."""


def solve_on_gram(
    gram: Floats, bias: float, signs: Floats, nu: Floats, targets: Floats, start: Floats
) -> Floats:
    """Exactly, for several SVMs of one kernel matrix. The other arrays have a line for each."""

    def slack_of(alpha: Floats, line: int | slice, among: Flags | slice) -> Floats:
        pulls = (alpha * signs[line])[..., among]
        sums = pulls @ gram[among] + bias * pulls.sum(axis=-1, keepdims=True)
        return np.asarray(signs[line] * sums + nu[line] * alpha - targets[line])

    alphas, slacks = start.copy(), slack_of(start, slice(None), slice(None))
    # A new label lies outside the margin of most classes, and leaves their SVMs as they are.
    is_solved = (np.where(alphas > 0, np.abs(slacks), -slacks) <= _MISSED).all(axis=1)
    for line in np.flatnonzero(~is_solved).tolist():
        alpha, slack = alphas[line], slacks[line]
        working = (alpha > 0) | (signs[line] > 0)
        while True:  # on the likely support vectors, with more of the worst missed each time
            missed = np.flatnonzero(~working & (slack < -_MISSED))
            worst_first = missed[np.argsort(slack[missed], kind="stable")]
            working[worst_first[: max(_FEWEST_ADDED, int(working.sum()))]] = True
            among = _among(gram, working)
            q = dual_matrix(among, bias, signs[line, working], nu[line, working])
            guess = (alpha > 0) | (slack < 0)
            alpha[working] = solve_exactly(q, guess[working], targets[line, working])
            is_few = 4 * np.count_nonzero(alpha) < len(alpha)  # or copying their lines costs more
            slack = slack_of(alpha, line, alpha > 0 if is_few else slice(None))
            if not (slack[~working] < -_MISSED).any():
                break
    return alphas


def dual_matrix(gram: Floats, bias: float, signs: Floats, nu: Floats | float) -> Floats:
    q = gram + bias
    q *= signs
    q *= signs[:, None]
    q[np.diag_indices_from(q)] += nu
    return q


def solve_exactly(q: Floats, guess: Flags, targets: Floats) -> Floats:
    """From a guess at which examples are support vectors."""

    def on_support(support: Flags) -> Floats:
        alpha, among = np.zeros(len(q)), _among(q, support).T  # as LAPACK has it, without a copy
        _, alpha[support], failed = dposv(
            among, targets[support], lower=True, overwrite_a=not support.all()
        )
        if failed:
            raise FitError("the kernel is not positive definite")
        return alpha

    return _pivot(on_support, lambda alpha: q @ alpha - targets, guess, _EXACT)


def _among(matrix: Floats, flags: Flags) -> Floats:
    """These lines and columns, or the matrix itself if they are all."""
    return matrix if flags.all() else matrix[flags].take(np.flatnonzero(flags), axis=1, mode="clip")


def solve_complementary(matrix: Floats, start: Floats) -> tuple[Floats, Floats]:
    """z ≥ 0 and w = start + matrix·z ≥ 0, with z·w = 0. It is quick where few z are above 0."""

    def on_support(support: Flags) -> Floats:
        z, places = np.zeros(len(start)), np.flatnonzero(support)
        z[places] = np.linalg.solve(matrix[places[:, None], places], -start[places])
        return z

    def remainder(z: Floats) -> Floats:
        places = np.flatnonzero(z)
        return start + matrix[:, places] @ z[places]

    z = _pivot(on_support, remainder, start < 0, _EXACT)
    return z, remainder(z)


def solve_iteratively(
    times_q: Product, divide: Callable[[Flags], Product], targets: Floats, start: Floats
) -> Floats:
    """By conjugate gradients from an earlier solution, where Q is too large to hold.

    `divide(support)` is a rough inverse of Q among those examples, which saves steps.
    """
    alpha, shape = start, (len(start), len(start))

    def on_support(support: Flags) -> Floats:
        nonlocal alpha
        q = LinearOperator(shape, lambda v: support * times_q(v), dtype=np.float64)
        inverse = LinearOperator(shape, divide(support), dtype=np.float64)
        alpha, _ = cg(q, targets * support, support * alpha, rtol=tolerance, maxiter=500, M=inverse)
        return np.asarray(alpha)

    for tolerance in (_ROUGH, _FINE):  # most support vectors are found at the cheaper one
        guess = (alpha > 0) | (times_q(alpha) < targets)
        alpha = _pivot(on_support, lambda alpha: times_q(alpha) - targets, guess, 10 * tolerance)
    return alpha


def _pivot(
    on_support: Callable[[Flags], Floats], gradient: Product, guess: Flags, tolerance: float
) -> Floats:
    """Block principal pivoting. `on_support` makes the gradient 0 there, with α = 0 elsewhere."""
    support, fewest_wrong, patience = guess.copy(), len(guess) + 1, _PATIENCE
    for _ in range(100 + 20 * len(guess)):
        alpha = on_support(support) if support.any() else np.zeros(len(guess))
        if not np.isfinite(alpha).all():
            raise FitError("the kernel holds a value that is not a number")
        wrong = np.flatnonzero(np.where(support, alpha, gradient(alpha)) < -tolerance)
        if not len(wrong):
            return np.maximum(alpha, 0)
        patience = _PATIENCE if len(wrong) < fewest_wrong else patience - 1
        fewest_wrong = min(fewest_wrong, len(wrong))
        # Swapping every wrong example at once can cycle. Swapping only the last cannot.
        support[wrong if patience >= 0 else wrong[-1]] ^= True
    raise FitError("the support vectors did not settle")
