"""What a way of making many classes out of SVMs is given, and what it must give."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.svm.binary import SvmSettings


@dataclass(frozen=True, eq=False)
class Examples:
    rows: Rows
    classes: list[str]
    """Sorted, and at least two."""
    codes: Rows
    """Each row's class, as its place in `classes`."""
    gram: Floats
    settings: SvmSettings

    def hard_margin_gram(self) -> Floats:
        """K + bias + νI, in which the squared hinge is a hard margin."""
        gram = self.gram + self.settings.bias
        gram[np.diag_indices_from(gram)] += self.settings.nu
        return gram


class ClassModel(Protocol):
    """`likeness` is the kernel between the examples and some documents, in that order."""

    def values(self, likeness: Floats) -> Floats:
        """Documents × classes. The largest entry in a line is the verdict."""

    def leads(self, likeness: Floats) -> Floats:
        """For each document, how far the verdict is ahead of the next class."""


class Scheme(Protocol):
    """One serves one learner, so that it can start each fit from the last."""

    def fit(self, examples: Examples) -> ClassModel: ...


@dataclass(frozen=True, eq=False)
class ClassWeights:
    """A model with one weight vector for each class."""

    weights: Floats
    """Examples × classes."""
    bias: float

    def values(self, likeness: Floats) -> Floats:
        return np.asarray((self.weights.T @ likeness).T + self.bias * self.weights.sum(axis=0))

    def leads(self, likeness: Floats) -> Floats:
        values = self.values(likeness)
        best = np.arange(len(values)), values.argmax(axis=1)
        highest, values[best] = values[best], -np.inf
        return np.asarray(highest - values.max(axis=1))
