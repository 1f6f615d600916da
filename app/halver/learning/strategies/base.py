"""What every strategy is given, and what it must do."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.model import Model
from halver.learning.svm.kernels import Kernel

TIE_DECIMALS = 9
"""Values that agree to this many decimals are tied, so that rounding noise decides nothing."""
_CONTENDERS = 32


class Strategy:
    """Override `costs`, `rank` or both. Candidates come in the order that breaks ties."""

    uses_model: ClassVar[bool] = True
    """If not, nothing is fitted for it, and the model that it gets has no SVM."""
    many_classes: ClassVar[bool] = False
    """Whether it copes with any number of classes. If not, it is asked only once there are two."""
    diverse: ClassVar[bool] = True
    """Whether people who label at once should get documents that are unlike each other."""
    rank_cost: ClassVar[float] = 0.5
    """In a team: the weight of a candidate's rank against its similarity to pending ones."""

    def costs(self, model: Model, candidates: Rows) -> Floats:
        """A quick measure, lowest best, by which a large pool is also cut to a shortlist."""
        return np.abs(model.svm.scores_of(candidates))

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        """The `count` best candidates, best first, or all where there are fewer."""
        return candidates[smallest(self.costs(model, candidates), count)]

    def query(
        self, model: Model, candidates: Rows, pending: Sequence[int] = (), count: int = 1
    ) -> Rows:
        """The documents to ask about, while those `pending` are on other people's screens.

        After Brinker (2003), a contender's rank is traded against its similarity to those.
        """
        if not (len(pending) and self.diverse):
            return self.rank(model, candidates, count)
        contenders = self.rank(model, candidates, max(count, _CONTENDERS))
        costs = self.rank_cost * np.arange(len(contenders)) / _CONTENDERS
        return diverse_batch(model.pool.kernel, contenders, costs, pending, count)


def diverse_batch(
    kernel: Kernel, rows: Rows, costs: Floats, pending: Sequence[int], count: int
) -> Rows:
    """One by one, the rows with the least cost plus similarity to a pending or picked document."""
    similarity, others = np.zeros(len(rows)), np.array(pending, dtype=np.intp)
    picked: list[int] = []
    for _ in range(min(count, len(rows))):
        if len(others):
            similarity = np.maximum(similarity, kernel.gram(rows, others).max(axis=1))
        totals = costs + similarity
        totals[picked] = np.inf
        picked.append(int(smallest(totals, 1)[0]))
        others = rows[picked[-1:]]
    return rows[picked]


def smallest(values: Floats, count: int) -> Rows:
    """The indices of the `count` smallest values, in order. Of tied values, the first wins."""
    values = values.round(TIE_DECIMALS)
    contenders = np.arange(len(values))
    if count < len(values):
        contenders = np.flatnonzero(values <= np.partition(values, count)[count])
    return contenders[np.argsort(values[contenders], kind="stable")[:count]]
