"""The SVM with the squared hinge: a hard margin in the kernel K + bias + νI."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.lazy import lazy
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.cut import Placement
from halver.learning.svm.dual import dual_matrix
from halver.learning.svm.kernels import Kernel
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.prior import Prior

_MOST_INVERTED = 400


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
    placed: bool = False
    """Whether to move 0 by the pool's scores, where the labels were not picked by the model."""

    def nu_by_sign(self, signs: Floats) -> dict[int, float]:
        """The ν of a + and of a −, given the signs of all the labels."""
        if not self.balanced:
            return {1: self.nu, -1: self.nu}
        weights = {1: self.positive_weight, -1: 1.0}
        return {
            sign: self.nu * (sum(weights.values()) / weight * float(np.mean(signs == sign)))
            for sign, weight in weights.items()
        }


@dataclass(frozen=True, eq=False)
class Svm:
    """`rows` are the labelled documents, sorted. `signs`, `nu` and `alpha` go with them."""

    kernel: Kernel
    bias: float
    nu_by_sign: Mapping[int, float]
    rows: Rows
    signs: Floats
    nu: Floats
    alpha: Floats
    gram: Floats | None
    """K among the labelled rows, or None where they are too many."""
    recentred: bool = False
    prior: Prior | None = None
    primal: LinearModel | None = None
    """The solution, where the solver gave a weight vector. `alpha` is then only rough."""
    placement: Placement | None = None

    @property
    def pulls(self) -> Floats:
        return self.alpha * self.signs

    @property
    def targets(self) -> Floats:
        return np.asarray(np.ones(len(self.rows)) - self.signs * self.prior_of(self.rows))

    @property
    def squared_norm(self) -> float:
        """W = ‖w‖², slack included."""
        return float(self.alpha @ self.targets)

    @property
    def margin(self) -> float:
        return float(self.squared_norm**-0.5)

    def prior_of(self, rows: Rows | slice) -> Floats | float:
        return 0.0 if self.prior is None else self.prior.scores[rows]

    @lazy
    def scores(self) -> Floats:
        """The signed value f(x) of every document in the pool."""
        if self.placement:  # in a small pool, the cut takes the same pass
            return self._unplaced.scores - self.cut
        if self.primal and isinstance(self.kernel, BlockKernel):
            return self.learnt().scores(self.kernel.features)
        support = self.alpha > 0
        sums = self.kernel.combine(self.rows[support], self.pulls[support])
        return sums + self.intercept + self.prior_of(slice(None))

    def scores_of(self, rows: Rows) -> Floats:
        """The same for some documents. A few take no pass over the pool."""
        if isinstance(self.kernel, BlockKernel) and 8 * len(rows) < len(self.kernel.diagonal):
            linear = self.learnt()
            return self.kernel.dot_of(rows, linear.weights) + linear.intercept + self.prior_of(rows)
        return self.scores[rows]

    def linear(self) -> LinearModel:
        """The weight vector, which scores any texts as `scores` does the pool."""
        if self.prior is None:
            return self.learnt()
        if self.prior.linear is None:
            raise TypeError("this prior has no weights for the feature blocks")
        return self.learnt() + self.prior.linear

    def learnt(self) -> LinearModel:
        """What the labels add to the prior."""
        if not isinstance(self.kernel, BlockKernel):
            raise TypeError("only an SVM on a BlockKernel has weights for the feature blocks")
        support = self.alpha > 0
        fitted = self.primal or LinearModel(
            self.kernel.weight_vector(self.rows[support], self.pulls[support]), self.intercept
        )
        return replace(fitted, intercept=fitted.intercept - self.cut)

    @lazy
    def cut(self) -> float:
        """What is taken off every score, so that the classes meet at 0."""
        if self.placement is None:
            return 0.0
        return self.placement.cut(self.rows, self.signs, self._unplaced.left_out)

    @lazy
    def _unplaced(self) -> "Svm":
        return replace(self, placement=None)

    def left_out(self, rows: Rows) -> Floats:
        """Each document's score without its own label (Vapnik & Chapelle, 2000).

        With many support vectors, a part of them stands for all.
        """
        support = np.flatnonzero(self.alpha > 0)
        part = support[:: 1 + len(support) // _MOST_INVERTED]
        some, nu = self.rows[part], self.nu[part]
        gram = self.kernel.gram(some, some) if self.gram is None else self.gram[np.ix_(part, part)]
        inverse = np.linalg.inv(dual_matrix(gram, self.bias, self.signs[part], nu))
        unexplained = 1 / inverse.diagonal() - nu
        own = np.zeros(len(self.kernel.diagonal))
        own[self.rows] = self.pulls * unexplained.sum() / max(1, len(part))
        own[some] = self.pulls[part] * unexplained
        return self.scores_of(rows) - own[rows]

    @lazy
    def intercept(self) -> float:
        pulls = self.pulls
        if not self.recentred:
            return self.bias * float(pulls.sum())
        # 0 parts the labelled documents in their true shares, each scored without its own pull.
        if self.gram is None:
            sums = self.kernel.subset(self.rows).combine(np.arange(len(pulls)), pulls)
        else:
            sums = self.gram @ pulls
        by_others = sums - pulls * self.kernel.diagonal[self.rows] + self.prior_of(self.rows)
        negatives = int((self.signs < 0).sum())
        return -float(np.sort(by_others)[negatives - 1 : negatives + 1].mean())

    @lazy
    def q(self) -> Floats:
        gram = self.kernel.gram(self.rows, self.rows) if self.gram is None else self.gram
        return dual_matrix(gram, self.bias, self.signs, self.nu)

    def mirrored(self) -> "Svm":
        """The SVM of the other class of two."""
        nu_by_sign = {-sign: nu for sign, nu in self.nu_by_sign.items()}
        prior = self.prior and self.prior.opposite
        placed = self.placement and replace(self.placement, sign=-self.placement.sign)
        return replace(
            self, signs=-self.signs, nu_by_sign=nu_by_sign, prior=prior, placement=placed
        )
