"""One run's random draw: its pool, its test documents and its starting labels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from halver.errors import UserError
from halver.learning.arrays import Flags, Rows
from halver.learning.learner import Pool
from halver.learning.svm.kernels import Kernel
from halver.simulation.kernels import KERNELS, held
from halver.simulation.plan import Plan


@dataclass(frozen=True)
class Task:
    """A two-class question on a corpus, with all that a worker process needs to replay it."""

    plan: Plan
    truth: Flags
    is_test: Flags | None
    kernels: Mapping[float, Kernel]
    """Over the whole corpus, by the kernel's parameter."""
    counts: csr_array | None


class Run:
    """Every strategy meets the same draw, so that their differences are not the pool's luck."""

    def __init__(self, task: Task, number: int) -> None:
        self.task, self.plan = task, task.plan
        rng = np.random.default_rng([task.plan.seed, number])
        self.seed = int(rng.integers(2**32))
        training, self.test = split(task.truth, task.is_test, task.plan.test_share, rng)
        pair = [np.argmax(task.truth[training]), np.argmin(task.truth[training])]
        self.rows: Rows = np.append(training[pair], np.delete(training, pair))[
            : task.plan.pool_size
        ]
        """The pool, as rows of the corpus: one + and one −, then the rest in random order."""
        self.truth: Flags = task.truth[self.rows]
        self._pools: dict[float, Pool] = {}

    def pool(self, parameter: float) -> Pool:
        if parameter not in self._pools:
            kernel = self.task.kernels[parameter].subset(self.rows)
            definite = KERNELS[self.plan.kernel].definite
            self._pools[parameter] = Pool(held(kernel, definite), seed=self.seed)
        return self._pools[parameter]

    @property
    def counts(self) -> csr_array:
        if self.task.counts is None:
            raise ValueError("the method did not say that it needs word counts")
        return self.task.counts


def split(
    truth: Flags, is_test: Flags | None, test_share: float, rng: np.random.Generator
) -> tuple[Rows, Rows]:
    """Shuffled training rows, and test rows. Without a given split, one is drawn class by class."""
    order = rng.permutation(len(truth))
    if is_test is None:
        is_test = np.zeros(len(truth), dtype=bool)
        for side in (order[truth[order]], order[~truth[order]]) if test_share else ():
            is_test[rng.permutation(side)[: max(1, int(test_share * len(side)))]] = True
    training, test = order[~is_test[order]], np.flatnonzero(is_test)
    if len(set(truth[training])) < 2 or len(set(truth[test])) == 1:
        raise UserError("Both the pool and the test documents need examples of both classes.")
    return training, test
