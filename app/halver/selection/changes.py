"""How much a question's model has changed from one checkpoint to the next.

It follows from the labels alone, so every process comes to the same figures.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.stopping import settling
from halver.selection.ledger import UNDECIDED, Entries

COMPARED_DOCUMENTS = 5000
REMEMBERED = 12


class Change(NamedTuple):
    labels: int
    """How many labels the later model has."""
    kappa: float
    share: float
    """Of the documents, those whose verdict changed."""
    had_model: bool = True


VerdictsOf = Callable[[Mapping[int, str]], Rows | None]


class Checkpoint(NamedTuple):
    key: int
    """Of the labels' content, so that a correction or an undo makes it another."""
    labels: Rows


def checkpoints(entries: Entries, start: int, count: int) -> list[Checkpoint]:
    """The last few. Only picks after the revision `start` count: easy labels move no model."""
    is_trained = entries["code"] != UNDECIDED
    picks = np.flatnonzero((entries["picked"] & (entries["since"] > start))[is_trained])
    labels = np.column_stack([entries["position"][is_trained], entries["code"][is_trained]])
    ends = [picks[n - 1] + 1 for n in settling.checkpoints(len(picks))[-count:]]
    return [Checkpoint(hash(labels[:end].tobytes()), labels[:end]) for end in ends]


class Changes:
    """Remembers what has been worked out. Any thread may ask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._verdicts: dict[int, Rows | None] = {}
        self._changes: dict[tuple[int, int], Change] = {}

    def known(self, points: Sequence[Checkpoint]) -> list[Change]:
        """Up to the first that would need a fit."""
        found = (self._changes.get((before.key, after.key)) for before, after in pairwise(points))
        return list(filter(None, takewhile(bool, found)))

    def between(self, points: Sequence[Checkpoint], verdicts_of: VerdictsOf) -> list[Change]:
        for before, after in pairwise(points):
            if (key := (before.key, after.key)) not in self._changes:
                old, new = self._of(before, verdicts_of), self._of(after, verdicts_of)
                self._changes[key] = _change(len(after.labels), old, new)
        return self.known(points)

    def _of(self, point: Checkpoint, verdicts_of: VerdictsOf) -> Rows | None:
        with self._lock:
            if point.key in self._verdicts:
                return self._verdicts[point.key]
        verdicts = verdicts_of({row: str(code) for row, code in point.labels.tolist()})
        with self._lock:
            if len(self._verdicts) > REMEMBERED:
                del self._verdicts[next(iter(self._verdicts))]
            self._verdicts[point.key] = verdicts
        return verdicts


def _change(labels: int, before: Rows | None, after: Rows | None) -> Change:
    if before is None or after is None:
        return Change(labels, 0, 1, had_model=False)
    return Change(labels, settling.kappa(before, after), float(np.mean(before != after)))
