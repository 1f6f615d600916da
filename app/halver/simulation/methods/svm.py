"""The product's own learner, with the kernel and the C of a plan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner
from halver.learning.spread import choose_apart
from halver.learning.strategies.base import Strategy
from halver.learning.svm.binary import Svm, SvmSettings
from halver.learning.svm.kernels import Kernel
from halver.simulation.plan import Plan
from halver.simulation.run import Run
from halver.simulation.tuning import ESTIMATES, HARD_C, default_c, search, with_c

_FIRST_SEARCH = 10


class SvmStudent:
    def __init__(self, run: Run, strategy: Strategy) -> None:
        self.run, self._strategy = run, strategy
        self._parameter = run.plan.kernel_parameters[0]
        pool = run.pool(self._parameter)
        self.learner = Learner(pool, starting_settings(run.plan, pool.kernel))
        self._labels: list[Label] = []
        self._next_search = _FIRST_SEARCH

    def teach(self, labels: Sequence[Label]) -> None:
        self._labels += labels
        self.learner.teach(labels)
        # Searching each time the labels double costs little more than the last search alone.
        while self.run.plan.c in ESTIMATES and len(self._labels) >= self._next_search:
            self._retune(self._labels[: self._next_search])
            self._next_search *= 2

    def choose(self, count: int) -> Rows:
        return self.learner.choose(self._strategy, count)

    def choose_apart(self, pending: Sequence[int]) -> Rows:
        return choose_apart(self.learner, self._strategy, (), pending)

    def scores(self) -> Floats:
        svm = self.learner.svm
        if svm is None:
            raise ValueError("scores need a label of each class")
        weights = self.weights(svm)
        return corpus_scores(self.run, self._parameter, weights, svm.bias)

    def weights(self, svm: Svm) -> Floats:
        """Each pool document's weight in f."""
        return np.asarray(np.bincount(svm.rows, svm.alpha * svm.signs, len(self.run.rows)), float)

    def _retune(self, labels: Sequence[Label]) -> None:
        known = {label.row: label.positive for label in labels}
        if not 2 <= sum(known.values()) <= len(known) - 2:
            return  # holding out a class's only example says nothing about C
        run, settings = self.run, self.learner.settings
        kernels = {parameter: run.pool(parameter).kernel for parameter in run.task.kernels}
        self._parameter, c, _ = search(kernels, known, ESTIMATES[str(run.plan.c)], settings)
        self.learner = Learner(run.pool(self._parameter), with_c(settings, c))
        self.learner.teach(self._labels)


def corpus_scores(run: Run, parameter: float, weights: Floats, bias: float) -> Floats:
    """f(x) for the whole corpus, from each pool document's weight."""
    support = np.flatnonzero(weights)
    scores = run.task.kernels[parameter].combine(run.rows[support], weights[support])
    return scores + bias * float(weights.sum())


def starting_settings(plan: Plan, kernel: Kernel) -> SvmSettings:
    server = GOALS[plan.goal].settings
    settings = replace(
        server,
        balanced=server.balanced if plan.balanced is None else plan.balanced,
        bias=server.bias if plan.bias is None else plan.bias,
    )
    if plan.c is None:
        return settings
    if not isinstance(plan.c, str):
        return with_c(settings, plan.c)
    return with_c(settings, HARD_C if plan.c == "hard" else default_c(kernel))
