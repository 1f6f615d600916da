"""Solves the SVM's dual: minimise ½αᵀQα − Σα over α ≥ 0, for a positive definite Q."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.sparse.linalg import LinearOperator, cg

from halver.learning.arrays import Flags, Floats

_PATIENCE = 3
_EXACT = 1e-10
_ROUGH, _FINE = 1e-3, 1e-5

Product = Callable[[Floats], Floats]


class FitError(ArithmeticError):
    """The solver found no solution."""


def solve_exactly(q: Floats, guess: Flags, shortfalls: Floats | None = None) -> Floats:
    """From a guess at which examples are support vectors.

    Where other examples pull as well, `shortfalls` is what each of these still lacks to the margin.
    """
    wanted = np.ones(len(q)) if shortfalls is None else shortfalls

    def on_support(support: Flags) -> Floats:
        alpha = np.zeros(len(q))
        _, alpha[support], failed = dposv(q[support][:, support], wanted[support])
        if failed:
            raise FitError("the kernel is not positive definite")
        return alpha

    return _pivot(on_support, lambda alpha: q @ alpha - wanted, guess, _EXACT)


def solve_iteratively(
    times_q: Product, divide: Callable[[Flags], Product], start: Floats
) -> Floats:
    """By conjugate gradients from an earlier solution, where Q is too large to hold.

    `divide(support)` is a rough inverse of Q among those examples, which saves steps.
    """
    alpha, shape = start, (len(start), len(start))

    def on_support(support: Flags) -> Floats:
        nonlocal alpha
        q = LinearOperator(shape, lambda v: support * times_q(v), dtype=np.float64)
        inverse = LinearOperator(shape, divide(support), dtype=np.float64)
        alpha, _ = cg(q, 1.0 * support, support * alpha, rtol=tolerance, maxiter=500, M=inverse)
        return np.asarray(alpha)

    for tolerance in (_ROUGH, _FINE):  # most support vectors are found at the cheaper one
        guess = (alpha > 0) | (times_q(alpha) < 1)
        alpha = _pivot(on_support, lambda alpha: times_q(alpha) - 1, guess, 10 * tolerance)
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
