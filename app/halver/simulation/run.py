"""One run's random draw: its pool, its test documents and its starting labels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from halver.errors import UserError
from halver.learning.arrays import Flags, Rows
from halver.learning.pool import Pool
from halver.learning.svm.kernels import Kernel
from halver.learning.svm.prior import Prior
from halver.simulation.kernels import KERNELS, precomputed
from halver.simulation.plan import Plan


@dataclass(frozen=True)
class Experiment:
    """A question on a corpus, with all that a worker process needs to replay it."""

    plan: Plan
    truth: NDArray[Any]
    """True for + and False for −, or each document's class as a number."""
    is_test: Flags | None
    kernels: Mapping[float, Kernel]
    """Over the whole corpus, by the kernel's parameter."""
    counts: csr_array | None = None
    prior: Prior | None = None

    @property
    def has_many_classes(self) -> bool:
        return bool(self.truth.dtype != bool)

    def draw(self, number: int) -> "Run":
        """Every strategy gets the same draw, so that comparisons are paired."""
        rng = np.random.default_rng([self.plan.seed, number])
        if self.has_many_classes:
            seed, (rows, test) = number, self._split_classes(rng)
        else:
            seed, (rows, test) = int(rng.integers(2**32)), self._split_two(rng)
        rows = rows[: self.plan.pool_size]
        if len(rows) <= self.plan.start_labels:
            raise UserError(f"The pool of {len(rows)} documents must exceed the start labels.")
        if len(set(self.truth[rows])) < 2:
            raise UserError("The pool needs examples of two classes.")
        return Run(self, rows, test, seed)

    def _split_two(self, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """Without a given split, one is drawn class by class. The pool starts with a + and a −."""
        truth, is_test, share = self.truth, self.is_test, self.plan.test_share
        order = rng.permutation(len(truth))
        if is_test is None:
            is_test = np.zeros(len(truth), dtype=bool)
            for side in (order[truth[order]], order[~truth[order]]) if share else ():
                is_test[rng.permutation(side)[: max(1, int(share * len(side)))]] = True
        rows, test = order[~is_test[order]], np.flatnonzero(is_test)
        if len(set(truth[rows])) < 2 or len(set(truth[test])) == 1:
            raise UserError("Both the pool and the test documents need examples of both classes.")
        pair = [np.argmax(truth[rows]), np.argmin(truth[rows])]
        return np.append(rows[pair], np.delete(rows, pair)), test

    def _split_classes(self, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """A stratified split that leaves each class at least one row in the pool."""
        if (is_test := self.is_test) is None:
            is_test = np.zeros(len(self.truth), dtype=bool)
            for label in np.unique(self.truth):
                members = rng.permutation(np.flatnonzero(self.truth == label))
                wanted = math.ceil(self.plan.test_share * len(members))
                is_test[members[: min(wanted, len(members) - 1)]] = True
        return rng.permutation(np.flatnonzero(~is_test)), np.flatnonzero(is_test)


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    rows: Rows
    """The pool, as rows of the corpus. The starting labels come first."""
    test: Rows
    seed: int
    _pools: dict[float, Pool] = field(default_factory=dict)

    @property
    def plan(self) -> Plan:
        return self.experiment.plan

    @property
    def truth(self) -> NDArray[Any]:
        return self.experiment.truth[self.rows]

    def pool(self, parameter: float) -> Pool:
        if parameter not in self._pools:
            kernel = self.experiment.kernels[parameter].subset(self.rows)
            definite = KERNELS[self.plan.kernel].definite
            self._pools[parameter] = Pool(precomputed(kernel, definite), seed=self.seed)
        return self._pools[parameter]

    @property
    def counts(self) -> csr_array:
        if self.experiment.counts is None:
            raise ValueError("the method did not say that it needs word counts")
        return self.experiment.counts
