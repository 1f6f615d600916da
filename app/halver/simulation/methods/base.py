"""The interface of the methods that a simulation compares."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Label
from halver.simulation.run import Run


class SimulatedLearner(Protocol):
    """A model and its query strategy, for the length of one run."""

    def teach(self, labels: Sequence[Label]) -> None:
        """Rows are those of the pool. With two classes, the first call holds both."""

    def choose(self, count: int, pending: Sequence[int] = ()) -> Rows:
        """`count` unlabelled rows of the pool, or all where there are fewer.

        `pending` are on other people's screens. The committees are never given any.
        """

    def scores(self) -> Floats:
        """A signed value for every document of the corpus, or one for each of many classes.

        Asking changes no later pick.
        """


class Method(NamedTuple):
    start: Callable[[Run], SimulatedLearner]
    passive: bool = False
    """Whether its picks ignore the model."""
    needs_counts: bool = False
