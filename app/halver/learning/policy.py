"""Which model and which candidates a strategy gets. The server and simulations both pick by this.

A pick follows from its arguments alone. What a policy remembers only saves time, so any thread may
call it with any training set.
"""

import threading
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.checkpoint import Checkpoint, checkpoint_sizes
from halver.learning.model import EXACT_LABELS, Model, fit
from halver.learning.pool import Pool
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.cold_start import ColdStart
from halver.learning.svm.binary import SvmSettings
from halver.learning.training_set import TrainingSet

SCORED_WHOLE = 20_000
"""In a larger pool, picks come from a shortlist."""
FEWEST_LISTED = 300
"""With fewer left on the shortlist, the whole pool is scored."""
REFIT_EVERY = 16
"""Past `EXACT_LABELS`, this many labels of many classes go into the model at a time."""

Fit = Callable[[TrainingSet, Pool, SvmSettings, Model | None], Model]


class Policy:
    def __init__(self, pool: Pool, settings: SvmSettings, fit: Fit = fit) -> None:
        self.pool, self.settings, self._fit = pool, settings, fit
        self._whole: Model | None = None
        self._partial: Model | None = None
        self._checkpoints: deque[Checkpoint] = deque(maxlen=3)
        self._lock = threading.Lock()

    def model(self, training: TrainingSet) -> Model:
        """The model of all these labels."""
        model = self._whole
        if model is None or model.training.key != training.key:
            self._whole = model = self._fit(training, self.pool, self.settings, model)
        return model

    def choose(
        self,
        training: TrainingSet,
        strategy: Strategy,
        count: int = 1,
        avoid: Collection[int] = (),
        pending: Sequence[int] = (),
    ) -> Rows:
        """The next `count` documents, best first. `pending` are on other people's screens."""
        if not strategy.many_classes:
            if len(training.classes) > 2:
                raise ValueError(f"{type(strategy).__name__} is a strategy for two classes")
            if len(training.classes) < 2:
                strategy = ColdStart()
        is_closed = self.pool.mask(avoid)
        is_closed[training.rows] = is_closed[list(pending)] = True
        candidates = self.pool.order[:0]
        if self._is_large and self.uses_checkpoints(training, strategy):
            listed = self.checkpoint(training, strategy).shortlist
            candidates = listed[~is_closed[listed]]
        if len(candidates) < max(count, FEWEST_LISTED):
            candidates = self.pool.order[~is_closed[self.pool.order]]
        if not len(candidates):
            return candidates
        if strategy.many_classes and strategy.uses_model and len(training) > EXACT_LABELS:
            # Those that wait for the next fit keep picks away, as a colleague's documents do.
            fitted = max(EXACT_LABELS, len(training) - len(training) % REFIT_EVERY)
            training, pending = training[:fitted], [*pending, *training.rows[fitted:].tolist()]
        return strategy.query(self._model_for(training, strategy), candidates, pending, count)

    def uses_checkpoints(self, training: TrainingSet, strategy: Strategy) -> bool:
        has_svm = strategy.uses_model and not strategy.many_classes and len(training.classes) == 2
        return has_svm and (self._is_large or len(training) > EXACT_LABELS)

    def checkpoint(
        self, training: TrainingSet, strategy: Strategy, coming: bool = False
    ) -> Checkpoint:
        """The one in use, or the `coming` one. Asking for that early spares a pick the wait."""
        labels = training[: checkpoint_sizes(training)[coming]]
        if found := self._known(labels, strategy):
            return found
        with self._lock:
            if found := self._known(labels, strategy):
                return found
            # The solver for many labels stops at a tolerance, so its start would show in the picks.
            is_exact = len(labels) <= EXACT_LABELS
            model = self._fit(labels, self.pool, self.settings, self._whole if is_exact else None)
            found = Checkpoint(model, strategy)
            # These are cached on first use, which should not be a pick's.
            if self._is_large:
                _ = found.shortlist
            if not is_exact:
                _ = found.prior, model.svm.cut
            self._checkpoints.append(found)
        return found

    @property
    def _is_large(self) -> bool:
        return self.pool.size > SCORED_WHOLE

    def _known(self, labels: TrainingSet, strategy: Strategy) -> Checkpoint | None:
        for each in self._checkpoints.copy():
            if each.strategy is strategy and each.model.training.key == labels.key:
                return each
        return None

    def _model_for(self, training: TrainingSet, strategy: Strategy) -> Model:
        """Past `EXACT_LABELS`, a fit to a part of the labels, whose cost does not grow."""
        if not strategy.uses_model:
            return Model(self.pool, training, np.sort(training.rows))
        if len(training) <= EXACT_LABELS:
            return self.model(training)
        if strategy.many_classes:
            part = training[training.latest_of_each_class(EXACT_LABELS)]
            model = self._partial
            if model is None or model.training.key != part.key:
                model = self._fit(part, self.pool, self.settings, model)
        else:
            model = self.checkpoint(training, strategy).updated(training, self._partial)
        self._partial = model
        return replace(model, training=training)
