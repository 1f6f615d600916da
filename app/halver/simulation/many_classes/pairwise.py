"""One SVM for each pair of classes. The class that wins the most duels is the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from halver.learning.arrays import Floats, Rows
from halver.learning.many_classes.scheme import Examples
from halver.learning.svm.dual import solve_exactly

_DUELS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Duels:
    weights: csr_array
    """Pairs × examples. A score above 0 is a win for the first class of the pair."""
    bias: float
    classes: int

    def values(self, likeness: Floats) -> Floats:
        return np.vstack([self._votes(duels) for duels in self._duels(likeness)])

    def leads(self, likeness: Floats) -> Floats:
        """How clear the duel between the two classes with the most votes is."""
        pair_of = np.zeros((self.classes, self.classes), dtype=np.intp)
        pair_of[np.triu_indices(self.classes, 1)] = np.arange(self.weights.shape[0])
        leads = []
        for duels in self._duels(likeness):
            finalists = np.sort(np.argsort(self._votes(duels), axis=1, kind="stable")[:, -2:])
            leads.append(np.abs(duels[pair_of[*finalists.T], np.arange(len(finalists))]))
        return np.concatenate(leads)

    def _duels(self, likeness: Floats) -> Iterator[Floats]:
        """Pairs × documents, a few documents at a time, since the pairs can be thousands."""
        step = max(1, _DUELS_AT_ONCE // self.weights.shape[0])
        for start in range(0, likeness.shape[1], step):
            yield self.weights @ (likeness[:, start : start + step] + self.bias)

    def _votes(self, duels: Floats) -> Floats:
        """The summed scores break ties, and are squeezed so that they never outweigh a vote."""
        pairs = np.arange(len(duels))
        sides = np.concatenate(np.triu_indices(self.classes, 1)), np.tile(pairs, 2)
        signs = csr_array((np.repeat([1.0, -1.0], len(pairs)), sides))
        totals = signs @ duels
        return np.asarray(signs @ np.sign(duels) / 2 + totals / (3 * (np.abs(totals) + 1))).T


class Pairwise:
    def __init__(self) -> None:
        self._solved: dict[tuple[bytes, bytes], tuple[Rows, Floats]] = {}

    def fit(self, examples: Examples) -> Duels:
        gram, count = examples.hard_margin_gram(), len(examples.classes)
        members = [np.flatnonzero(examples.codes == code) for code in range(count)]
        keys = [examples.rows[places].tobytes() for places in members]
        earlier, self._solved = self._solved, {}
        for first, second in combinations(range(count), 2):
            key = keys[first], keys[second]
            if key in earlier:  # a new label changes only the duels of its own class
                self._solved[key] = earlier[key]
                continue
            places = np.concatenate([members[first], members[second]])
            signs = np.where(examples.codes[places] == first, 1.0, -1.0)
            q = gram[places][:, places] * np.outer(signs, signs)
            alpha = solve_exactly(q, np.ones(len(places), dtype=bool))
            self._solved[key] = examples.rows[places], alpha * signs

        rows, weights = zip(*self._solved.values(), strict=True)
        columns = np.searchsorted(examples.rows, np.concatenate(rows))
        starts = np.cumsum([0, *map(len, rows)])
        matrix = csr_array((np.concatenate(weights), columns, starts), (len(rows), len(gram)))
        return Duels(matrix, examples.settings.bias, count)
