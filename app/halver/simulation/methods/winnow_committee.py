"""Query by a committee of Winnow learners (Liere & Tadepalli, 1997)."""

from collections.abc import Sequence

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Label
from halver.simulation.run import Run

_MEMBERS = 7
_PROMOTION = 2.0


class WinnowCommittee:
    """A member says + where the weights of the words present add up to more than 1."""

    def __init__(self, run: Run) -> None:
        self._rng = np.random.default_rng(run.seed)
        self._corpus = run.counts.sign()
        self._pool = self._corpus[run.rows]
        # A document of average length starts on the threshold, where the members differ most.
        heaviest = 2 * len(run.rows) / self._pool.nnz
        self._weights = self._rng.uniform(0, heaviest, (self._pool.shape[1], _MEMBERS))
        self._ahead: Rows = np.arange(len(run.rows))
        """The unlabelled rows, in the order that the walk round the pool will meet them."""

    def teach(self, labels: Sequence[Label]) -> None:
        starts = self._pool.indptr
        for row, positive, _ in labels:
            words = self._pool.indices[starts[row] : starts[row + 1]]
            wrong = (self._weights[words].sum(axis=0) > 1) != positive
            self._weights[np.ix_(words, wrong)] *= _PROMOTION if positive else 1 / _PROMOTION
        self._ahead = self._ahead[~np.isin(self._ahead, [label.row for label in labels])]

    def choose(self, count: int, pending: Sequence[int] = ()) -> Rows:
        votes = (self._pool @ self._weights > 1)[self._ahead]
        drawn = self._rng.permuted(votes, axis=1)
        # Where a whole lap finds too few disputes, the next documents make up the number.
        places = np.argsort(drawn[:, 0] == drawn[:, 1], kind="stable")[:count]
        chosen = self._ahead[places]
        self._ahead = np.roll(self._ahead, -1 - places.max(initial=-1))
        return chosen

    def scores(self) -> Floats:
        """The middle member's, whose sign is the majority's vote."""
        return np.asarray(np.median(self._corpus @ self._weights, axis=1) - 1)
