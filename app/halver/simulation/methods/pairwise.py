"""One SVM for each pair of classes. The class that wins the most duels is the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from halver.learning.arrays import Floats, Rows
from halver.learning.model import Model
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.dual import dual_matrix, solve_exactly
from halver.learning.training_set import TrainingSet

_DUELS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False, kw_only=True)
class PairwiseModel(Model):
    weights: csr_array
    """Pairs × examples. A score above 0 is a win for the first class of the pair."""
    bias: float
    solved: dict[tuple[bytes, bytes], tuple[Rows, Floats]]
    """Each duel's rows and their weights, under the rows of its two classes."""

    def class_scores(self, gram: Floats) -> Floats:
        return np.vstack([self._votes(duels) for duels in self._duels(gram)])

    def leads(self, gram: Floats, rows: Rows) -> Floats:
        """How clear the duel between the two classes with the most votes is."""
        count = len(self.training.classes)
        pair_of = np.zeros((count, count), dtype=np.intp)
        pair_of[np.triu_indices(count, 1)] = np.arange(self.weights.shape[0])
        leads = []
        for duels in self._duels(gram):
            finalists = np.sort(np.argsort(self._votes(duels), axis=1, kind="stable")[:, -2:])
            leads.append(np.abs(duels[pair_of[*finalists.T], np.arange(len(finalists))]))
        return np.concatenate(leads)

    def _duels(self, gram: Floats) -> Iterator[Floats]:
        """Pairs × documents, a few documents at a time, since the pairs can be thousands."""
        step = max(1, _DUELS_AT_ONCE // self.weights.shape[0])
        for start in range(0, gram.shape[1], step):
            yield self.weights @ (gram[:, start : start + step] + self.bias)

    def _votes(self, duels: Floats) -> Floats:
        """The summed scores break ties, and are squeezed so that they never outweigh a vote."""
        pairs, count = np.arange(len(duels)), len(self.training.classes)
        sides = np.concatenate(np.triu_indices(count, 1)), np.tile(pairs, 2)
        signs = csr_array((np.repeat([1.0, -1.0], len(pairs)), sides))
        totals = signs @ duels
        return np.asarray(signs @ np.sign(duels) / 2 + totals / (3 * (np.abs(totals) + 1))).T


def fit_pairwise(
    training: TrainingSet, pool: Pool, settings: SvmSettings, warm_start: Model | None = None
) -> Model:
    by_row = training[np.argsort(training.rows)]
    if len(training.classes) < 2:
        return Model(pool, training, by_row.rows)
    gram = pool.kernel.gram(by_row.rows, by_row.rows)
    earlier, solved = warm_start.solved if isinstance(warm_start, PairwiseModel) else {}, {}
    members = [np.flatnonzero(by_row.labels == label) for label in training.classes]
    for first, second in combinations(members, 2):
        key = by_row.rows[first].tobytes(), by_row.rows[second].tobytes()
        if key in earlier:  # a new label changes only the duels of its own class
            solved[key] = earlier[key]
            continue
        places, signs = np.append(first, second), np.repeat([1.0, -1.0], [len(first), len(second)])
        q = dual_matrix(gram[places][:, places], settings.bias, signs, settings.nu)
        alpha = solve_exactly(q, np.ones(len(q), dtype=bool), np.ones(len(q)))
        solved[key] = by_row.rows[places], alpha * signs

    rows, weights = zip(*solved.values(), strict=True)
    columns = np.searchsorted(by_row.rows, np.concatenate(rows))
    starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_array((np.concatenate(weights), columns, starts), (len(rows), len(gram)))
    return PairwiseModel(
        pool, training, by_row.rows, weights=matrix, bias=settings.bias, solved=solved
    )
