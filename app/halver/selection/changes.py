"""How much a question's model has changed from one count of labels to a later one.

It follows from the labels alone, so every process comes to the same figures.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Rows
from halver.learning.policy import Policy
from halver.learning.stopping import settling
from halver.learning.training_set import TrainingSet

COMPARED_DOCUMENTS = 5000
REMEMBERED = 12


class Change(NamedTuple):
    labels: int
    """How many labels the later model has."""
    kappa: float
    share: float
    """Of the documents, those whose verdict changed."""
    had_model: bool = True


def compared_sets(training: TrainingSet, is_counted: Flags, count: int) -> list[TrainingSet]:
    """The last few whose models are compared. Only picks count: easy labels move no model."""
    picks = np.flatnonzero(is_counted)
    return [training[: picks[n - 1] + 1] for n in settling.checkpoints(len(picks))[-count:]]


class Changes:
    """Remembers what has been worked out. Any thread may ask."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._compared = np.sort(policy.pool.order[:COMPARED_DOCUMENTS])
        self._changes: dict[tuple[int, int], Change] = {}
        self._last: tuple[int, Rows | None] | None = None

    def has(self, sets: Sequence[TrainingSet]) -> bool:
        """Whether `between` needs no fit."""
        return all((old.key, new.key) in self._changes for old, new in pairwise(sets))

    def between(self, sets: Sequence[TrainingSet]) -> list[Change]:
        for old, new in pairwise(sets):
            if not self.has([old, new]):
                change = _change(len(new), self._verdicts(old), self._verdicts(new))
                self._changes[old.key, new.key] = change
        return [self._changes[old.key, new.key] for old, new in pairwise(sets)]

    def _verdicts(self, training: TrainingSet) -> Rows | None:
        if (last := self._last) is None or last[0] != training.key:
            model, verdicts = self._policy.model(training), None
            if model.svms:
                verdicts = np.take(training.classes, model.best_classes(self._compared)[0])
            self._last = last = training.key, verdicts
        return last[1]


def _change(labels: int, before: Rows | None, after: Rows | None) -> Change:
    if before is None or after is None:
        return Change(labels, 0, 1, had_model=False)
    return Change(labels, settling.kappa(before, after), float(np.mean(before != after)))
