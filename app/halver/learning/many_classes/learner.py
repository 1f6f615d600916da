"""The selection loop for many classes. The server and simulations share it."""

import copy
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Pool
from halver.learning.many_classes.many_labels import fit_on_features
from halver.learning.many_classes.one_against_rest import OneAgainstRest
from halver.learning.many_classes.scheme import ClassModel, ClassWeights, Examples, Scheme
from halver.learning.many_classes.selection import Selection
from halver.learning.svm.binary import SvmSettings, fit
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.gram_cache import HeldGram
from halver.learning.svm.linear_model import LinearModel

HELD_LABELS = 1200
"""Picks rest on at most this many labels, which bounds their time. Scores rest on them all."""


class ClassScores(NamedTuple):
    classes: list[str]
    """Those with an example, sorted."""
    values: Floats
    """Documents × classes. The largest entry in a line is the verdict."""


class Fitted(NamedTuple):
    rows: Rows
    classes: list[str]
    model: ClassModel | None
    """None until two classes have an example."""


class ManyClassLearner:
    """One question's model of a pool. Of the settings, ν and the bias apply; no class weights."""

    def __init__(self, pool: Pool, settings: SvmSettings, scheme: Scheme | None = None) -> None:
        """Only simulations give a `scheme`, and they then score through `fitted`."""
        self.pool = pool
        self.settings = SvmSettings(nu=settings.nu, bias=settings.bias)
        self.labels: dict[int, str] = {}
        self._scheme = scheme or OneAgainstRest()
        self._gram = HeldGram(pool.kernel)
        self._selection = Selection(pool)
        self._fitted: Fitted | None = None
        self._of_many_labels: dict[str, LinearModel] | None = None

    def fork(self) -> Self:
        """A learner that goes its own way from here, and shares what is fitted so far."""
        twin = copy.copy(self)
        twin.labels, twin._selection = self.labels.copy(), self._selection.fork()
        twin._scheme, twin._gram = copy.copy(self._scheme), copy.copy(self._gram)
        return twin

    def teach(self, row: int, label: str) -> None:
        """A corrected label keeps its place."""
        if self.labels.get(row) != label:
            self.labels[row] = label
            self._fitted = self._of_many_labels = None

    def forget(self, row: int) -> None:
        if self.labels.pop(row, None) is not None:
            self._fitted = self._of_many_labels = None

    @property
    def fitted(self) -> Fitted:
        """The model behind the picks."""
        if self._fitted is None:
            rows = self._held_rows()
            names = [self.labels[row] for row in rows.tolist()]
            classes, model = sorted(set(names)), None
            if len(classes) > 1:
                code_of = {name: code for code, name in enumerate(classes)}
                codes = np.array([code_of[name] for name in names])
                gram = self._gram.gram(rows, rows)
                model = self._scheme.fit(Examples(rows, classes, codes, gram, self.settings))
            self._fitted = Fitted(rows, classes, model)
        return self._fitted

    def choose(
        self,
        count: int = 1,
        avoid: Collection[int] = (),
        pending: Sequence[int] = (),
        at_random: bool = False,
    ) -> Rows:
        """The next `count` documents, unlike each other and those `pending` on other screens."""
        is_open = np.ones(self.pool.size, dtype=bool)
        is_open[[*self.labels, *avoid, *pending]] = False
        if at_random:
            return self.pool.order[is_open[self.pool.order]][:count]
        window = self._selection.window(is_open, len(self.labels), count)
        if not len(window):
            return window
        labelled, _, model = self.fitted
        others = np.array(pending, dtype=np.intp)
        return self._selection.choose(model, labelled, window, is_open, others, count)

    def likeliest_classes(self, row: int) -> list[str]:
        """The classes with an example, those that this document is nearest to first."""
        labelled, classes, model = self.fitted
        if model is None:
            return classes
        (values,) = model.values(self.pool.kernel.gram(labelled, np.array([row])))
        return [classes[code] for code in np.argsort(-values)]

    def scores(self) -> ClassScores | None:
        """None until two classes have an example. A pass over the pool for every class."""
        kernel, classes = self.pool.kernel, sorted(set(self.labels.values()))
        if len(classes) < 2:
            return None
        values = np.empty((self.pool.size, len(classes)))
        for code, name in enumerate(classes):
            if len(self.labels) <= HELD_LABELS:
                support, weights, intercept = self._dual(code)
                values[:, code] = kernel.combine(support, weights) + intercept
            elif isinstance(kernel, BlockKernel):
                values[:, code] = self.linear_models()[name].scores(kernel.features)
            else:
                against_rest = {row: label == name for row, label in self.labels.items()}
                values[:, code] = fit(kernel, against_rest, self.settings).scores
        return ClassScores(classes, values)

    def linear_models(self) -> dict[str, LinearModel]:
        """What `scores` gives, for any texts. Empty until two classes have an example."""
        kernel = self.pool.kernel
        if not isinstance(kernel, BlockKernel):
            raise TypeError("only SVMs on a BlockKernel have weights for the feature blocks")
        if len(set(self.labels.values())) < 2:
            return {}
        if len(self.labels) > HELD_LABELS:
            if self._of_many_labels is None:
                self._of_many_labels = fit_on_features(kernel, self.labels, self.settings)
            return self._of_many_labels
        models = {}
        for code, name in enumerate(self.fitted.classes):
            support, weights, intercept = self._dual(code)
            models[name] = LinearModel(kernel.weight_vector(support, weights), intercept)
        return models

    def _dual(self, code: int) -> tuple[Rows, Floats, float]:
        """One class's support vectors, their weights and its intercept."""
        rows, _, model = self.fitted
        if not isinstance(model, ClassWeights):
            raise TypeError("this scheme has no weight vector for each class")
        weights = model.weights[:, code]
        return rows[weights != 0], weights[weights != 0], model.bias * float(weights.sum())

    def _held_rows(self) -> Rows:
        """Past the limit, the latest labels of each class, so that a rare one keeps all it has."""
        latest_first = np.array(list(self.labels)[::-1], dtype=np.intp)
        seen: Counter[str] = Counter()
        ages = []
        for label in reversed(self.labels.values()):
            ages.append(seen[label])
            seen[label] += 1
        return np.sort(latest_first[np.argsort(ages, kind="stable")[:HELD_LABELS]])
