"""The wait: one answer saved, plus the next document fetched."""

import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Pick(NamedTuple):
    row: int
    labels_used: int


class Annotator(Protocol):
    """One person's place in a labelling tool."""

    labelled: set[int]
    """The rows whose labels the tool has acknowledged, from anyone."""

    def pick(self) -> Pick: ...

    def answer(self, row: int) -> None: ...


class Turn(NamedTuple):
    ms: float
    labels_behind: int


class Waits(NamedTuple):
    turns: Sequence[Turn]

    @property
    def p95(self) -> float:
        return float(np.percentile([turn.ms for turn in self.turns], 95))

    @property
    def stale(self) -> int:
        return sum(turn.labels_behind > 0 for turn in self.turns)

    def __str__(self) -> str:
        figures = spread([turn.ms for turn in self.turns])
        return f"{figures}, {self.stale} of {len(self.turns)} picks stale"


def spread(milliseconds: Sequence[float]) -> str:
    median, p95 = np.percentile(milliseconds, [50, 95])
    return f"median {median:,.1f} ms, p95 {p95:,.1f} ms"


class Sitting:
    """Starts with a document on the screen, which is not timed."""

    def __init__(self, annotator: Annotator) -> None:
        self._annotator = annotator
        self._row = annotator.pick().row

    def turn(self, reading_seconds: float) -> Turn:
        time.sleep(reading_seconds)
        start = time.perf_counter()
        self._annotator.answer(self._row)
        acknowledged = len(self._annotator.labelled)
        self._row, labels_used = self._annotator.pick()
        return Turn(1000 * (time.perf_counter() - start), max(0, acknowledged - labels_used))

    def end(self) -> None:
        """Leave no document reserved: the next sitting would get it in place of a new pick."""
        self._annotator.answer(self._row)


def measure(annotator: Annotator, count: int, reading_seconds: float) -> Waits:
    sitting = Sitting(annotator)
    turns = [sitting.turn(reading_seconds) for _ in range(count)]
    sitting.end()
    return Waits(turns)
