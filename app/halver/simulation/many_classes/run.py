"""One run's random draw of a corpus with many classes: its pool and its test documents."""

import math
from dataclasses import dataclass

import numpy as np

from halver.errors import UserError
from halver.learning.arrays import Flags, Rows
from halver.learning.learner import Pool
from halver.learning.svm.kernels import Kernel
from halver.simulation.kernels import KERNELS, held
from halver.simulation.plan import Plan


@dataclass(frozen=True)
class ClassTask:
    plan: Plan
    truth: Rows
    """Each document's class, as a number."""
    is_test: Flags | None
    kernel: Kernel
    """Over the whole corpus."""


class ClassRun:
    """Every method meets the same draw, so that their differences are not the pool's luck."""

    def __init__(self, task: ClassTask, number: int) -> None:
        self.task, self.plan = task, task.plan
        self.rows, self.test = draw(task.truth, task.is_test, task.plan, number)
        """The pool in random order, and the test documents, as rows of the corpus."""
        self.truth: Rows = task.truth[self.rows]
        kernel = held(task.kernel.subset(self.rows), KERNELS[self.plan.kernel].definite)
        self.pool = Pool(kernel, seed=number)


def draw(truth: Rows, is_test: Flags | None, plan: Plan, number: int) -> tuple[Rows, Rows]:
    """Without a given split, one is drawn class by class. Every class keeps a training row."""
    rng = np.random.default_rng([plan.seed, number])
    if is_test is None:
        is_test = np.zeros(len(truth), dtype=bool)
        for code in np.unique(truth):
            members = rng.permutation(np.flatnonzero(truth == code))
            wanted = math.ceil(plan.test_share * len(members))
            is_test[members[: min(wanted, len(members) - 1)]] = True
    rows = rng.permutation(np.flatnonzero(~is_test))[: plan.pool_size]
    if len(rows) <= plan.start_labels or len(set(truth[rows])) < 2:
        raise UserError("The pool needs two classes, and more documents than the start labels.")
    return rows, np.flatnonzero(is_test)
