"""How much a question's model has changed from one count of labels to a later one.

It follows from the labels alone, so every process comes to the same figures.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Rows
from halver.learning.model import EXACT_LABELS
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
    """Remembers what has been worked out. Any thread may ask.

    A fit to thousands of labels takes seconds, so those changes are also saved in `folder`, that of
    the features. `recipe` is whatever else the models depend on.
    """

    def __init__(self, policy: Policy, folder: Path, recipe: object) -> None:
        self._policy, self._folder = policy, folder
        self._compared = np.sort(policy.pool.order[:COMPARED_DOCUMENTS])
        self._recipe = ascii([version("halver"), recipe]).encode() + self._compared.tobytes()
        self._changes: dict[tuple[str, str], Change] = {}
        self._last: tuple[str, Rows | None] | None = None

    def has(self, sets: Sequence[TrainingSet]) -> bool:
        """Whether `between` needs no fit."""
        return all((old.key, new.key) in self._changes for old, new in pairwise(sets))

    def between(self, sets: Sequence[TrainingSet]) -> list[Change]:
        for old, new in pairwise(sets):
            if not self.has([old, new]):
                self._changes[old.key, new.key] = self._saved_or_made(old, new)
        return [self._changes[old.key, new.key] for old, new in pairwise(sets)]

    def _saved_or_made(self, old: TrainingSet, new: TrainingSet) -> Change:
        key = hashlib.sha256(self._recipe + (old.key + new.key).encode()).hexdigest()
        path = self._folder / f"change-{key}.json"
        with suppress(OSError, ValueError):  # missing or cut short
            return Change(*json.loads(path.read_bytes()))
        change = _change(len(new), self._verdicts(old), self._verdicts(new))
        if len(new) > EXACT_LABELS:
            with suppress(OSError):  # such as a full disk, which then only costs time
                path.write_text(json.dumps(change))
        return change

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
