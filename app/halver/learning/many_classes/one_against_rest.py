"""One SVM for each class against all the others, solved exactly on a kernel matrix they share."""

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.many_classes.scheme import ClassWeights, Examples
from halver.learning.svm.dual import solve_exactly
from halver.learning.svm.gram_cache import places_in

_TOLERANCE = 1e-9
_FEWEST_ADDED = 32


class OneAgainstRest:
    def __init__(self) -> None:
        self._rows: Rows = np.empty(0, dtype=np.intp)
        self._alphas: dict[str, Floats] = {}

    def fit(self, examples: Examples) -> ClassWeights:
        gram = examples.hard_margin_gram()
        signs = np.where(examples.codes[:, None] == np.arange(len(examples.classes)), 1.0, -1.0)
        alphas = self._last_solution(examples)
        slack = signs * (gram @ (alphas * signs)) - 1
        # A new label lies outside the margin of most classes, and leaves their SVMs as they are.
        is_off = np.where(alphas > 0, np.abs(slack), -slack) > _TOLERANCE
        for code in np.flatnonzero(is_off.any(axis=0)):
            alphas[:, code] = _solve(gram, signs[:, code], alphas[:, code], slack[:, code])
        self._rows, self._alphas = examples.rows, dict(zip(examples.classes, alphas.T, strict=True))
        return ClassWeights(alphas * signs, examples.settings.bias)

    def _last_solution(self, examples: Examples) -> Floats:
        places = places_in(self._rows, examples.rows)
        alphas = np.zeros((len(places), len(examples.classes)))
        for code, name in enumerate(examples.classes):
            if name in self._alphas:
                alphas[:, code] = np.where(places < 0, 0, self._alphas[name][places])
        return alphas


def _solve(gram: Floats, signs: Floats, start: Floats, slack: Floats) -> Floats:
    """Solve on the likely support vectors alone, and add the worst missed until none is left."""
    alpha, working = start.copy(), (start > 0) | (signs > 0)
    while True:
        missed = np.flatnonzero(~working & (slack < -_TOLERANCE))
        worst_first = missed[np.argsort(slack[missed], kind="stable")]
        working[worst_first[: max(_FEWEST_ADDED, int(working.sum()))]] = True

        chosen = np.flatnonzero(working)
        lines, their_signs = gram[chosen], signs[chosen]
        q = lines.take(chosen, axis=1) * np.outer(their_signs, their_signs)
        alpha[chosen] = solve_exactly(q, (alpha[chosen] > 0) | (slack[chosen] < 0))
        slack = signs * ((alpha[chosen] * their_signs) @ lines) - 1
        if (slack[~working] >= -_TOLERANCE).all():
            return alpha
