"""The few documents worth scoring after every answer, drawn from a pass over the whole pool."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.features.blocks import Features
from halver.learning.learner import Learner
from halver.learning.running_model import RunningModel
from halver.learning.strategies.base import Situation, Strategy, smallest
from halver.learning.strategies.likeliest import Likeliest
from halver.learning.strategies.random_order import Random
from halver.learning.svm.binary import Svm
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.linear_model import LinearModel

SIZE = 2000
_WIDER_SHARE = 0.05
"""Half of the list is a sample of this best share of the pool, for when the boundary moves."""
_FEWEST_LEFT = 300
_CHANGES_TO_AGE = 0.005
_CHANGES_TO_SPOIL = 0.5
_FEWEST_TO_SPOIL = 100


@dataclass(frozen=True, eq=False)
class Shortlist:
    strategy: Strategy
    svm: Svm
    drawn_at: int
    """How long the learner's journal was."""
    rows: Rows
    is_whole_pool: bool
    _features: Features
    _running: RunningModel
    _running_at: int

    @classmethod
    def draw(cls, learner: Learner, strategy: Strategy, avoid: Collection[int] = ()) -> "Shortlist":
        """Slow: an exact fit, and a score for every document."""
        svm, kernel = learner.svm, learner.pool.kernel
        if svm is None or not isinstance(kernel, BlockKernel):
            raise TypeError("a shortlist needs an SVM on a BlockKernel")
        candidates = learner.candidates(avoid)
        wider = max(SIZE, int(_WIDER_SHARE * len(candidates)))
        ranked = smallest(_costs(strategy, svm, candidates), wider)
        best, sample = ranked[: SIZE // 2], np.sort(ranked[SIZE // 2 :])[: SIZE // 2]
        rows, now = candidates[np.union1d(best, sample)], len(learner.journal)
        features, running = kernel.features.take(rows), RunningModel.of(svm, kernel)
        return cls(strategy, svm, now, rows, len(rows) == len(candidates), features, running, now)

    def is_aged(self, learner: Learner) -> bool:
        """Whether a new one would be better."""
        changes = len(learner.journal) - self.drawn_at
        return changes > _CHANGES_TO_AGE * len(self.svm.rows) or self.is_surprised(learner)

    def is_surprised(self, learner: Learner) -> bool:
        """Whether a + has come from elsewhere. Its like may all be off the list."""
        found = [row for row in learner.journal[self.drawn_at :] if learner.labels.get(row)]
        return not np.isin(found, self.rows, kind="sort").all()

    def wear(self, learner: Learner) -> float:
        """Past 1, the labels have changed too much for it."""
        most = max(_FEWEST_TO_SPOIL, _CHANGES_TO_SPOIL * len(self.svm.rows))
        return (len(learner.journal) - self.drawn_at) / most

    def serves(self, learner: Learner, strategy: Strategy) -> bool:
        return strategy is self.strategy and self.wear(learner) <= 1

    def following(self, learner: Learner) -> "Shortlist":
        """The same documents, with a running model that has taken in every label."""
        if not (changed := learner.journal[self._running_at :]):
            return self
        running = self._running.after(changed, learner.labels)
        return replace(self, _running=running, _running_at=len(learner.journal))

    def including(self, learner: Learner, rows: Collection[int]) -> "Shortlist":
        """With documents that have become open again."""
        unlabelled = np.array([row for row in rows if row not in learner.labels], dtype=np.intp)
        if not len(missing := np.setdiff1d(unlabelled, self.rows)):
            return self
        longer = np.concatenate([self.rows, missing])
        return replace(self, rows=longer, _features=self._running.kernel.features.take(longer))

    def has_followed(self, learner: Learner) -> bool:
        return self._running_at == len(learner.journal)

    @property
    def model(self) -> LinearModel:
        return self._running.linear

    def situation(self, learner: Learner, avoid: Collection[int], refit: bool) -> Situation | None:
        """Scored by an exact refit, or else by the running model. None where too few are left."""
        # Every document on the list was without a label when it came on.
        labelled = (row for row in learner.journal[self.drawn_at :] if row in learner.labels)
        is_open = ~np.isin(self.rows, [*labelled, *avoid], kind="sort")
        if is_open.sum() < (1 if self.is_whole_pool else _FEWEST_LEFT):
            return None
        svm = learner.svm if refit else None
        scores = (LinearModel.of(svm) if svm else self.model).scores(self._features)
        # Without its matrix, no strategy looks ahead from an SVM that lacks the latest labels.
        return learner.situation(
            svm or replace(self.svm, gram=None), self.rows[is_open], scores[is_open]
        )


def _costs(strategy: Strategy, svm: Svm, candidates: Rows) -> Floats:
    if isinstance(strategy, Random):
        return np.zeros(len(candidates))
    scores = svm.scores[candidates]
    return -scores if isinstance(strategy, Likeliest) else np.abs(scores)
