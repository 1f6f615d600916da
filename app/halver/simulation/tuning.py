"""Chooses C, and the kernel with it, by the errors on examples that were held out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Floats
from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.svm.binary import Svm, SvmSettings
from halver.learning.svm.kernels import Kernel
from halver.learning.training_set import TrainingSet
from halver.simulation.kernels import precomputed

HARD_C = 10_000.0
"""So high that slack is left only where the labels contradict each other."""
C_FACTORS = (1, 4, 1 / 4, 16, 1 / 16, 64, 256)
"""Multiples of the default C that a search tries. Of equally good ones, the first wins."""
_FOLDS = 5

Estimate = Callable[[Kernel, Mapping[int, bool], SvmSettings], Floats]
"""y·f(x) for each label, in order of row, by an SVM that was fitted without that label."""


def default_c(kernel: Kernel) -> float:
    """Joachims's starting point: 1 / mean K(x, x)."""
    return 1 / float(kernel.diagonal.mean())


def with_c(settings: SvmSettings, c: float) -> SvmSettings:
    return replace(settings, nu=1 / (2 * c))


def _fit(kernel: Kernel, labels: Mapping[int, bool], settings: SvmSettings) -> Svm:
    return fit(TrainingSet.of(labels), Pool(kernel), settings).svm


def cross_validation(kernel: Kernel, labels: Mapping[int, bool], settings: SvmSettings) -> Floats:
    """Five stratified folds. Each class needs two labels."""
    rows = np.array(sorted(labels))
    positive = np.array([labels[row] for row in rows.tolist()])
    folds = np.empty(len(rows), dtype=int)
    folds[np.argsort(positive, kind="stable")] = np.arange(len(rows)) % _FOLDS
    scores = np.empty(len(rows))
    for fold in np.unique(folds):
        rest = {row: labels[row] for row in rows[folds != fold].tolist()}
        scores[folds == fold] = _fit(kernel, rest, settings).scores[rows[folds == fold]]
    return np.where(positive, scores, -scores)


def leave_one_out(kernel: Kernel, labels: Mapping[int, bool], settings: SvmSettings) -> Floats:
    """From one fit, as if leaving a label out changed no other's role (Vapnik & Chapelle, 2000)."""
    svm = _fit(kernel, labels, settings)
    support = svm.alpha > 0
    margins = svm.q @ svm.alpha
    margins[support] = 1 - svm.alpha[support] / np.linalg.inv(svm.q[support][:, support]).diagonal()
    return margins


ESTIMATES: dict[str, Estimate] = {"cv": cross_validation, "loo": leave_one_out}


class Tuned(NamedTuple):
    parameter: float
    c: float
    error: float


def search(
    kernels: Mapping[float, Kernel],
    labels: Mapping[int, bool],
    estimate: Estimate = leave_one_out,
    settings: SvmSettings | None = None,
) -> Tuned:
    """The best C and kernel, out of kernels that are keyed by their parameter."""
    settings = settings or SvmSettings()
    rows = np.array(sorted(labels))
    positive = np.array([labels[row] for row in rows.tolist()])
    renumbered = dict(enumerate(positive.tolist()))
    share = positive.mean()
    weights = np.where(positive, 1 - share, share) if settings.balanced else None

    trials = []
    for parameter, kernel in kernels.items():
        labelled = precomputed(kernel.subset(rows))
        for c in default_c(kernel) * np.array(C_FACTORS):
            margins = estimate(labelled, renumbered, with_c(settings, c))
            error = float(np.average(margins <= 0, weights=weights))
            # A few labels give many equal counts of errors, and the loss tells those apart.
            loss = float(np.average(np.maximum(0, 1 - margins) ** 2, weights=weights))
            trials.append(((round(error, 9), round(loss, 9)), Tuned(parameter, float(c), error)))
    return min(trials, key=lambda trial: trial[0])[1]
