"""The SVM with the squared hinge: a hard margin in the kernel K + bias + νI."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.lazy import lazy
from halver.learning.svm.dual import solve_exactly
from halver.learning.svm.kernels import Kernel
from halver.learning.svm.many_labels import solve_on_features

EXACT_LABELS = 1000
"""Up to this many labels, the dense matrix Q is held and the dual is solved exactly."""


@dataclass(frozen=True)
class SvmSettings:
    """With a bias of 1, this is scikit-learn's `LinearSVC(C=1 / (2 * nu))`."""

    nu: float = 0.1
    bias: float = 1.0
    balanced: bool = False
    """Whether the two classes weigh the same, however many examples each has."""
    positive_weight: float = 1.0
    """When balanced, how many times as much the positives weigh in all as the negatives."""
    recentred: bool = False
    """Whether to move 0 to where the classes meet. Heavy positives score nearly all above it."""


@dataclass(frozen=True)
class Svm:
    kernel: Kernel
    bias: float
    nu_by_sign: Mapping[int, float]
    rows: Rows
    signs: Floats
    alpha: Floats
    gram: Floats | None
    """K among the labelled rows, or None past `EXACT_LABELS`."""
    recentred: bool = False

    @property
    def squared_norm(self) -> float:
        """W = ‖w‖², slack included."""
        return float(self.alpha.sum())

    @property
    def margin(self) -> float:
        return float(self.squared_norm**-0.5)

    @lazy
    def scores(self) -> Floats:
        """The signed value f(x) of every document in the pool."""
        support = self.alpha > 0
        pulls = (self.alpha * self.signs)[support]
        return self.kernel.combine(self.rows[support], pulls) + self.intercept

    @lazy
    def intercept(self) -> float:
        if not self.recentred:
            return self.bias * float(self.alpha @ self.signs)
        # 0 parts the labelled documents in their true shares, each scored without its own pull.
        pulls, negatives = self.alpha * self.signs, int((self.signs < 0).sum())
        if self.gram is None:
            sums = self.kernel.subset(self.rows).combine(np.arange(len(pulls)), pulls)
        else:
            sums = self.gram @ pulls
        by_others = sums - pulls * self.kernel.diagonal[self.rows]
        return -float(np.sort(by_others)[negatives - 1 : negatives + 1].mean())

    @lazy
    def q(self) -> Floats:
        gram = self.kernel.gram(self.rows, self.rows) if self.gram is None else self.gram
        return dual_matrix(gram, self.signs, self.bias, self.nu_by_sign)


def fit(
    kernel: Kernel, labels: Mapping[int, bool], settings: SvmSettings, earlier: Svm | None = None
) -> Svm:
    """Fit to labels of both classes. An earlier model of the same pool only makes it faster."""
    rows = np.fromiter(labels, np.intp, len(labels))
    order = np.argsort(rows)
    rows, signs = rows[order], 2.0 * np.fromiter(labels.values(), bool, len(labels))[order] - 1
    nu_by_sign = _nu_by_sign(settings, signs)

    start, is_new = np.zeros(len(rows)), np.ones(len(rows), dtype=bool)
    if earlier is not None:
        is_new = ~np.isin(rows, earlier.rows)
        start[~is_new] = earlier.alpha[np.isin(earlier.rows, rows)]

    gram = None
    if len(rows) <= EXACT_LABELS:
        gram = _gram(kernel, rows, earlier)
        q = dual_matrix(gram, signs, settings.bias, nu_by_sign)
        alpha = solve_exactly(q, is_new | (start > 0))
    else:
        nu = _each_nu(nu_by_sign, signs)
        alpha = solve_on_features(kernel.subset(rows), signs, settings.bias, nu, start)
    return Svm(kernel, settings.bias, nu_by_sign, rows, signs, alpha, gram, settings.recentred)


def _nu_by_sign(settings: SvmSettings, signs: Floats) -> dict[int, float]:
    if not settings.balanced:
        return {1: settings.nu, -1: settings.nu}
    weights = {1: settings.positive_weight, -1: 1.0}
    return {
        sign: settings.nu * (sum(weights.values()) / weight * float(np.mean(signs == sign)))
        for sign, weight in weights.items()
    }


def _each_nu(nu_by_sign: Mapping[int, float], signs: Floats) -> Floats:
    return np.where(signs > 0, nu_by_sign[1], nu_by_sign[-1])


def dual_matrix(
    gram: Floats, signs: Floats, bias: float, nu_by_sign: Mapping[int, float]
) -> Floats:
    q = np.outer(signs, signs) * (gram + bias)
    q[np.diag_indices_from(q)] += _each_nu(nu_by_sign, signs)
    return q


def _gram(kernel: Kernel, rows: Rows, earlier: Svm | None) -> Floats:
    """K among `rows`, computing only the entries that the earlier model lacks."""
    if earlier is None or earlier.gram is None:
        return kernel.gram(rows, rows)
    is_new = ~np.isin(rows, earlier.rows)
    places = np.where(is_new, 0, np.searchsorted(earlier.rows, rows))
    gram = earlier.gram[places][:, places]
    gram[:, is_new] = kernel.gram(rows, rows[is_new])
    gram[is_new] = gram[:, is_new].T
    return gram
