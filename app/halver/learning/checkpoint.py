"""The work that is too slow for every pick, and is done once in every few labels.

A checkpoint follows from the first so many labels alone. It comes into use one step after they
were given, so a server can prepare it meanwhile, and no pick depends on whether it did.
"""

from dataclasses import dataclass, replace

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.lazy import lazy
from halver.learning.model import Model, fit
from halver.learning.strategies.base import Strategy, smallest
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet

SHORTLIST = 2000
_WIDER_SHARE = 0.05
"""Half of a shortlist is a sample of this best share of the pool, for when the boundary moves."""
_SHORTEST_STEP, _LONGEST_STEP, _STEP_SHARE = 5, 100, 0.05
REFITTED = 128
"""How many of a checkpoint's labels are fitted again with the new ones, as a counterweight."""


def checkpoint_sizes(training: TrainingSet) -> tuple[int, int]:
    """How many labels the checkpoint in use has, and how many the next one."""
    current = coming = 0
    while True:
        step = min(max(_SHORTEST_STEP, int(_STEP_SHARE * coming)), _LONGEST_STEP)
        if coming + step > len(training):
            break
        current, coming = coming, coming + step
    # A + that was searched for counts at once: the shortlist may hold nothing like it.
    found = np.flatnonzero((training.labels == training.classes[-1]) & ~training.queried)
    least = max(training.first_pair, int(found.max(initial=0)) + 1)
    return max(current, least), max(coming, least)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    model: Model
    strategy: Strategy

    @lazy
    def shortlist(self) -> Rows:
        """The documents worth scoring after every answer, from a pass over the whole pool."""
        pool = self.model.pool
        candidates = pool.order[~pool.mask(self.model.rows)[pool.order]]
        wider, half = max(SHORTLIST, int(_WIDER_SHARE * len(candidates))), SHORTLIST // 2
        ranked = smallest(self.strategy.costs(self.model, candidates), wider)
        return candidates[np.union1d(ranked[:half], np.sort(ranked[half:])[:half])]

    @lazy
    def prior(self) -> Prior:
        """The model's own, plus what the labels that are not fitted again add to each score."""
        svm, training = self.model.svm, self.model.training
        refitted = training.rows[training.latest_of_each_class(REFITTED)]
        is_held = (svm.alpha > 0) & ~np.isin(svm.rows, refitted)
        pulls = svm.pulls[is_held]
        held = svm.kernel.combine(svm.rows[is_held], pulls) + svm.bias * float(pulls.sum())
        return Prior(held + svm.prior_of(slice(None)))

    def updated(self, training: TrainingSet, warm_start: Model | None) -> Model:
        """A fit to the later labels and a few earlier ones. All the others enter as the prior.

        That is one step of Osuna, Freund & Girosi (1997) on the dual of all the labels.
        """
        earlier, svm = self.model.training, self.model.svm
        later, positive = np.arange(len(earlier), len(training)), earlier.classes[-1]
        part = training[np.concatenate([earlier.latest_of_each_class(REFITTED), later])]
        nu = np.where(part.labels == positive, svm.nu_by_sign[1], svm.nu_by_sign[-1])
        part = replace(part, weights=part.weights / nu, priors={positive: self.prior}, hints=None)
        model = fit(part, self.model.pool, SvmSettings(nu=1, bias=svm.bias), warm_start)
        if not (svm.recentred or svm.placement):
            return model
        # 0 stays where all the labels put it, and the margins are measured from the true boundary.
        shift = svm.intercept - svm.cut - svm.bias * svm.pulls.sum()
        moved = replace(model.svm, prior=Prior(self.prior.scores + shift))
        return replace(model, svms={earlier.classes[0]: moved.mirrored(), positive: moved})
