"""The labelling loop, for notebooks and simulations: labels in, the next documents out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from halver.learning.arrays import Rows
from halver.learning.hints import Hints
from halver.learning.model import Model, fit
from halver.learning.policy import Fit, Policy
from halver.learning.pool import Pool
from halver.learning.strategies.base import Strategy
from halver.learning.svm.binary import Svm, SvmSettings
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet

__all__ = ["Label", "Learner", "Pool"]


class Label(NamedTuple):
    row: int
    value: int
    """True for + and False for −, or a class's number."""
    queried: bool = False
    """Whether the learner asked for it, as opposed to a label that was searched for or given."""


class Learner:
    """Keeps one question's labels, where the server has its database. The policy does the rest."""

    def __init__(
        self,
        pool: Pool,
        settings: SvmSettings | None = None,
        prior: Prior | None = None,
        fit: Fit = fit,
        hints: Hints | None = None,
    ) -> None:
        self.pool, self.settings = pool, settings or SvmSettings()
        self.prior = prior
        """Of the +. It also leads the way to the first one."""
        self.hints = hints
        self.labels: dict[int, int] = {}
        self._queried: set[int] = set()
        self._policy = Policy(pool, self.settings, fit)

    def teach(self, labels: Iterable[Label]) -> None:
        """Add labels in the order they were given. A corrected label keeps its place."""
        for row, value, queried in labels:
            if queried and row not in self.labels:
                self._queried.add(row)
            self.labels[row] = value

    def forget(self, row: int) -> None:
        self.labels.pop(row, None)
        self._queried.discard(row)

    @property
    def training(self) -> TrainingSet:
        training = TrainingSet.of(self.labels, self._queried).with_prior(self.prior)
        return replace(training, hints=self.hints)

    @property
    def model(self) -> Model:
        """The model of every label so far."""
        return self._policy.model(self.training)

    @property
    def svm(self) -> Svm | None:
        """For two classes, the model's SVM. None until both have an example."""
        return model.svm if (model := self.model).svms else None

    def choose(
        self,
        strategy: Strategy,
        count: int = 1,
        avoid: Collection[int] = (),
        pending: Sequence[int] = (),
    ) -> Rows:
        """The next `count` documents, best first. `pending` are on other people's screens."""
        return self._policy.choose(self.training, strategy, count, avoid, pending)
