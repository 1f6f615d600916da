"""The product's own learner, with the kernel and the C of a plan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner
from halver.learning.model import fit
from halver.learning.policy import Fit
from halver.learning.strategies.base import Strategy
from halver.learning.svm.binary import Svm, SvmSettings
from halver.learning.svm.kernels import Kernel
from halver.learning.svm.prior import Prior
from halver.simulation.plan import Plan
from halver.simulation.run import Run
from halver.simulation.transduction import transduce
from halver.simulation.tuning import ESTIMATES, HARD_C, default_c, search, with_c

_FIRST_SEARCH = 10
_DOCUMENTS_AT_ONCE = 5000


class SvmLearner:
    uses_prior_and_cut = True
    """As the server does. They suit only the SVM's own weights."""

    def __init__(self, run: Run, strategy: Strategy, fit: Fit = fit) -> None:
        self.run, self._strategy = run, strategy
        self._parameter = run.plan.kernel_parameters[0]
        pool = run.pool(self._parameter)
        self._prior = run.experiment.prior if self.uses_prior_and_cut else None
        prior = self._prior and Prior(self._prior.scores[run.rows])
        self.learner = Learner(pool, starting_settings(run.plan, pool.kernel), prior, fit)
        self._labels: list[Label] = []
        self._next_search = _FIRST_SEARCH

    def teach(self, labels: Sequence[Label]) -> None:
        self._labels += labels
        self.learner.teach(labels)
        # Searching each time the labels double costs little more than the last search alone.
        while self.run.plan.c in ESTIMATES and len(self._labels) >= self._next_search:
            self._retune(self._labels[: self._next_search])
            self._next_search *= 2

    def choose(self, count: int, pending: Sequence[int] = ()) -> Rows:
        return self.learner.choose(self._strategy, count, pending=pending)

    def scores(self) -> Floats:
        run, model = self.run, self.learner.model
        kernel, truth = run.experiment.kernels[self._parameter], run.experiment.truth
        if not run.experiment.has_many_classes:
            support = np.flatnonzero(weights := self.weights(model.svm))
            sums = kernel.combine(run.rows[support], weights[support])
            sums += self._prior.scores if self._prior else 0
            sums -= model.svm.cut if self.uses_prior_and_cut else 0
            return sums + model.svm.bias * float(weights.sum())
        scores, classes = np.full((len(truth), truth.max() + 1), -np.inf), model.training.classes
        for part in np.array_split(np.arange(len(truth)), 1 + len(truth) // _DOCUMENTS_AT_ONCE):
            gram = kernel.gram(part, run.rows[model.rows]).T
            scores[part[:, None], classes] = model.class_scores(gram) if len(classes) > 1 else 0
        return scores

    def weights(self, svm: Svm) -> Floats:
        """Each pool document's weight in f."""
        return np.asarray(np.bincount(svm.rows, svm.pulls, len(self.run.rows)), float)

    def _retune(self, labels: Sequence[Label]) -> None:
        known = {label.row: bool(label.value) for label in labels}
        if not 2 <= sum(known.values()) <= len(known) - 2:
            return  # holding out a class's only example says nothing about C
        run, settings = self.run, self.learner.settings
        kernels = {parameter: run.pool(parameter).kernel for parameter in run.experiment.kernels}
        self._parameter, c, _ = search(kernels, known, ESTIMATES[str(run.plan.c)], settings)
        self.learner = Learner(run.pool(self._parameter), with_c(settings, c), self.learner.prior)
        self.learner.teach(self._labels)


class TransductiveLearner(SvmLearner):
    """Asks as the ordinary SVM does, and predicts with a transductive SVM of the same labels."""

    uses_prior_and_cut = False

    def __init__(self, run: Run, strategy: Strategy, knows_share: bool) -> None:
        super().__init__(run, strategy)
        self._knows_share = knows_share

    def weights(self, svm: Svm) -> Floats:
        unlabelled = np.delete(self.run.truth, svm.rows)
        guess = round(len(unlabelled) * float(np.mean(svm.signs > 0)))
        return transduce(svm, int(unlabelled.sum()) if self._knows_share else guess)


def starting_settings(plan: Plan, kernel: Kernel) -> SvmSettings:
    server = GOALS[plan.goal].settings
    settings = replace(
        server,
        balanced=server.balanced if plan.balanced is None else plan.balanced,
        bias=server.bias if plan.bias is None else plan.bias,
        placed=server.placed and plan.c is None,  # a given C asks for the plain SVM
    )
    if plan.c is None:
        return settings
    if not isinstance(plan.c, str):
        return with_c(settings, plan.c)
    return with_c(settings, HARD_C if plan.c == "hard" else default_c(kernel))
