"""The selection loop: labels in, the next documents out. The server and simulations share it."""

import copy
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.strategies.base import Situation, Strategy, smallest
from halver.learning.svm.binary import Svm, SvmSettings, fit
from halver.learning.svm.gram_cache import HeldGram
from halver.learning.svm.kernels import Kernel

_VARIETY_WINDOW = 16
_VARIETY_MEMORY = 200
_RELEVANT_WINDOW = 200
_REPULSION = 0.3
_TRUSTED_MISSES = 10


class Pool:
    """The documents that a learner can score, and which of them it may ask about."""

    def __init__(self, kernel: Kernel, askable: Flags | None = None, seed: int = 0) -> None:
        self.kernel = kernel
        self.size = len(kernel.diagonal)
        order = np.random.default_rng(seed).permutation(self.size)
        self.order: Rows = order if askable is None else order[askable[order]]
        """The askable documents in one fixed shuffled order, which breaks every tie."""


class Label(NamedTuple):
    row: int
    positive: bool
    queried: bool = False
    """Whether the learner asked for it, as opposed to a label that was searched for or given."""


class Learner:
    """One question's model of a pool."""

    def __init__(
        self, pool: Pool, settings: SvmSettings | None = None, relevance: Floats | None = None
    ) -> None:
        self.pool = pool
        self.settings = settings or SvmSettings()
        self.relevance = relevance
        """How well each document fits the question's words. It leads the way to the first +."""
        self.labels: dict[int, bool] = {}
        self.journal: list[int] = []
        """Each document whose label was given, corrected or taken back, in that order."""
        self._queried: set[int] = set()
        self._held = HeldGram(pool.kernel)
        self._svm: Svm | None = None
        self._fitted_at = 0

    def fork(self) -> Self:
        """A learner that goes its own way from here, and shares what is fitted so far."""
        twin = copy.copy(self)
        twin.labels, twin.journal = self.labels.copy(), self.journal.copy()
        twin._queried, twin._held = self._queried.copy(), copy.copy(self._held)
        return twin

    def teach(self, labels: Iterable[Label]) -> None:
        """Add labels in the order they were given. A corrected label keeps its place."""
        for row, positive, queried in labels:
            if queried and row not in self.labels:
                self._queried.add(row)
            if self.labels.get(row) != positive:
                self.labels[row] = positive
                self.journal.append(row)

    def forget(self, row: int) -> None:
        if self.labels.pop(row, None) is not None:
            self._queried.discard(row)
            self.journal.append(row)

    @property
    def has_both_classes(self) -> bool:
        return any(self.labels.values()) and not all(self.labels.values())

    @property
    def is_fitted(self) -> bool:
        return self._fitted_at == len(self.journal)

    @property
    def svm(self) -> Svm | None:
        """The model of every label so far. None until both classes have an example."""
        if not self.is_fitted:
            earlier, self._svm = self._svm, None
            if self.has_both_classes:
                self._svm = fit(self.pool.kernel, self.labels, self.settings, earlier)
            self._fitted_at = len(self.journal)
        return self._svm

    def fit_other(self, labels: Mapping[int, bool]) -> Svm:
        """The model of other labels of both classes, such as an earlier part of these."""
        svm = self.svm if labels == self.labels else None
        return svm or fit(self.pool.kernel, labels, self.settings, self._svm)

    def take_over(self, svm: Svm, fitted_at: int) -> None:
        """Use a fork's fit, of the labels when the journal was this long, if it is the later."""
        if fitted_at > self._fitted_at:
            self._svm, self._fitted_at = svm, fitted_at

    def situation(self, svm: Svm, candidates: Rows, scores: Floats | None = None) -> Situation:
        return Situation(svm, candidates, self._queries(), self._held, scores)

    def choose(self, strategy: Strategy, count: int = 1, avoid: Collection[int] = ()) -> Rows:
        """The next `count` documents to ask about, best first."""
        candidates = self.candidates(avoid)
        if not len(candidates):
            return candidates
        if self.svm is not None:
            return strategy.choose(self.situation(self.svm, candidates), count)
        if self.relevance is not None and self._follows_description():
            return self._choose_relevant(self.relevance, candidates, count)
        return self.choose_varied(count, avoid)

    def choose_varied(self, count: int = 1, avoid: Collection[int] = ()) -> Rows:
        """Without a model: out of a few random documents, those least like the ones labelled."""
        candidates = self.candidates(avoid)
        if not self.labels or not len(candidates):
            return candidates[:count]
        # A small window, because the most unusual documents of a whole corpus are mostly junk.
        window = np.roll(candidates, -_VARIETY_WINDOW * len(self.labels))[: _VARIETY_WINDOW * count]
        return window[smallest(self._likeness_to_labelled(window), count)]

    def _follows_description(self) -> bool:
        """Until the first +. A description that keeps missing gets only every other turn."""
        misses = len(self.labels)
        return not any(self.labels.values()) and (misses < _TRUSTED_MISSES or misses % 2 == 1)

    def _choose_relevant(self, relevance: Floats, candidates: Rows, count: int) -> Rows:
        """The best fits, but for those that resemble a document already turned down."""
        window = candidates[smallest(-relevance[candidates], _RELEVANT_WINDOW + count)]
        penalty = _REPULSION * self._likeness_to_labelled(window) if self.labels else 0
        return window[smallest(penalty - relevance[window], count)]

    def _likeness_to_labelled(self, rows: Rows) -> Floats:
        seen = np.array(list(self.labels)[-_VARIETY_MEMORY:], dtype=np.intp)
        return np.asarray(self.pool.kernel.gram(rows, seen).max(axis=1))

    def candidates(self, avoid: Collection[int]) -> Rows:
        is_open = np.ones(self.pool.size, dtype=bool)
        is_open[[*self.labels, *avoid]] = False
        return self.pool.order[is_open[self.pool.order]]

    def _queries(self) -> int:
        classes: set[bool] = set()
        queries = len(self._queried)
        for row, positive in self.labels.items():
            if len(classes) == 2:
                break
            queries -= row in self._queried
            classes.add(positive)
        return queries
