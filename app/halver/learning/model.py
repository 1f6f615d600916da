"""`fit` turns a training set into a model, for two classes or many. A model never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.pool import Pool
from halver.learning.svm.binary import Svm, SvmSettings
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.cut import Placement
from halver.learning.svm.dual import solve_on_gram
from halver.learning.svm.gram_cache import GramBlock, gram_block, places_in
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.many_labels import solve_for_many_classes, solve_on_features
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet

EXACT_LABELS = 1200
"""Up to this many labels, their kernel matrix is held and the dual is solved exactly."""
_TRUST_LABELS = 300
_HINTED_WORK = 100_000
"""Past this many labels times classes, hints are left out: the quick solver takes no priors."""


@dataclass(frozen=True, eq=False)
class Model:
    pool: Pool
    training: TrainingSet
    rows: Rows
    """The documents that the SVMs were fitted to, sorted."""
    svms: Mapping[int, Svm] = field(default_factory=dict)
    """Each class's against the rest, by sorted class. Empty until two classes have an example."""
    costs: dict[bytes, Floats] = field(default_factory=dict)
    """Where a strategy keeps what it worked out from these SVMs, if they serve several picks."""

    @property
    def svm(self) -> Svm:
        """Of two classes, that of the +."""
        return self.svms[max(self.svms)]

    def best_classes(self, rows: Rows | None = None) -> tuple[Rows, Floats]:
        """For these documents or the whole pool, the best class's place in `svms` and its score.

        It takes a pass for each class, and holds only one class's scores at a time.
        """
        if not isinstance(kernel := self.pool.kernel, BlockKernel):
            raise TypeError("only SVMs on a BlockKernel have weights for the feature blocks")
        features = kernel.features if rows is None else kernel.features.take(rows)
        places, best = np.zeros(len(features), np.intp), np.full(len(features), -np.inf)
        for place, svm in enumerate(self.svms.values()):
            scores = svm.learnt().scores(features)
            scores += svm.prior_of(slice(None) if rows is None else rows)
            places[scores > best] = place
            best = np.maximum(best, scores)
        return places, best

    def class_scores(self, gram: Floats) -> Floats:
        """Documents × classes without priors, from the kernel between `rows` and the documents."""
        pulls = np.array([svm.pulls for svm in self.svms.values()])
        return np.asarray((pulls @ gram).T + [svm.intercept for svm in self.svms.values()])

    def leads(self, gram: Floats, rows: Rows) -> Floats:
        """For the same documents, which are `rows`, how far the best class is ahead with priors."""
        if len(self.training.classes) < 2:
            return np.zeros(len(rows))
        scores = self.class_scores(gram)
        for column, svm in zip(scores.T, self.svms.values(), strict=False):
            column += svm.prior_of(rows)
        best = np.arange(len(scores)), scores.argmax(axis=1)
        highest, scores[best] = scores[best], -np.inf
        return np.asarray(highest - scores.max(axis=1))


def fit(
    training: TrainingSet, pool: Pool, settings: SvmSettings, warm_start: Model | None = None
) -> Model:
    """`warm_start` is any model of the same pool. The closer it is, the quicker the fit."""
    by_row, classes = training[np.argsort(training.rows)], training.classes
    kernel, bias, rows = pool.kernel, settings.bias, by_row.rows
    if len(classes) < 2:
        return Model(pool, training, rows)
    solved = classes[1:] if len(classes) == 2 else classes
    signs = np.where(np.equal.outer(solved, by_row.labels), 1.0, -1.0)
    nu_by_sign = [settings.nu_by_sign(line) for line in signs]
    plus, minus = (np.array([[each[sign]] for each in nu_by_sign]) for sign in (1, -1))
    nu = np.where(signs > 0, plus, minus) / by_row.weights
    start, known = _reusable(warm_start, solved, rows)
    priors = list(map(_with_hints(training, solved, pool, known).get, solved))
    targets = 1 - signs * [each.scores[rows] if each else np.zeros(len(rows)) for each in priors]

    gram = None
    primals: list[LinearModel | None] = [None] * len(solved)
    is_plain = not (any(priors) or settings.balanced or settings.recentred)
    if len(rows) <= EXACT_LABELS:
        gram = gram_block(kernel, rows, rows, known).matrix
        alphas = solve_on_gram(gram, bias, signs, nu, targets, start)
    elif len(solved) > 1 and is_plain and isinstance(kernel, BlockKernel):
        labelled = kernel.subset(rows)
        primals = [*(found := solve_for_many_classes(labelled, by_row.labels, bias, nu[0]))]
        alphas = np.maximum(0, 1 - signs * [each.scores(labelled.features) for each in found]) / nu
    else:
        subset, problems = kernel.subset(rows), zip(signs, nu, targets, start, strict=True)
        alphas = np.array([solve_on_features(subset, bias, *each) for each in problems])

    svms = [
        Svm(kernel, bias, by_sign, rows, *solution, gram, settings.recentred, prior, primal)
        for by_sign, solution, prior, primal in zip(
            nu_by_sign, zip(signs, nu, alphas, strict=True), priors, primals, strict=True
        )
    ]
    if settings.placed:
        is_picked = training.queried & (np.arange(len(rows)) >= training.first_pair)  # by an SVM
        placement = Placement.of(training.rows, training.labels, is_picked, pool.order)
        svms = [replace(svm, placement=placement) for svm in svms]
    svms = [svms[0].mirrored(), *svms] if len(classes) == 2 else svms
    return Model(pool, training, rows, dict(zip(classes, svms, strict=True)))


def _with_hints(
    training: TrainingSet, classes: list[int], pool: Pool, known: GramBlock | None
) -> Mapping[int, Prior]:
    """The priors, and the hints as far as the labels bear them out."""
    is_slow = len(classes) > 1 and len(training) > max(EXACT_LABELS, _HINTED_WORK / len(classes))
    if training.hints is None or is_slow:
        return training.priors
    part = training[training.latest_of_each_class(_TRUST_LABELS)]
    residuals = np.where(np.equal.outer(classes, part.labels), 1.0, -1.0)
    for line, label in zip(residuals, classes, strict=True):
        line -= training.priors[label].scores[part.rows] if label in training.priors else 0
    gram = gram_block(pool.kernel, part.rows, part.rows, known).matrix
    trust = training.hints.trust(classes, part.rows, residuals, gram)
    return training.hints.added_to(training.priors, trust)


def _reusable(
    model: Model | None, classes: list[int], rows: Rows
) -> tuple[Floats, GramBlock | None]:
    """An earlier model's α for these classes and rows, and its kernel matrix."""
    start = np.zeros((len(classes), len(rows)))
    if model is None or not model.svms:
        return start, None
    places, gram = places_in(model.rows, rows), model.svm.gram
    for line, label in zip(start, classes, strict=True):
        if label in model.svms:
            line[:] = np.where(places < 0, 0, model.svms[label].alpha[places])
    return start, None if gram is None else GramBlock(model.rows, model.rows, gram)
