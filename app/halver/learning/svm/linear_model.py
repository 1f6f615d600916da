"""An SVM as a weight vector, which scores any features of the same featurizer without the pool."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halver.learning.arrays import Arrays, Floats
from halver.learning.features.blocks import Features
from halver.learning.svm.block_kernel import dot


@dataclass(frozen=True, eq=False)
class LinearModel:
    weights: Arrays
    """A vector for each block that the model uses."""
    intercept: float

    def scores(self, features: Features) -> Floats:
        return dot(features, self.weights) + self.intercept

    def __add__(self, other: "LinearModel") -> "LinearModel":
        both = {n: self.weights[n] + other.weights[n] for n in self.weights if n in other.weights}
        return LinearModel(self.weights | other.weights | both, self.intercept + other.intercept)

    def __rmul__(self, factor: float) -> "LinearModel":
        weights = {name: float(factor) * vector for name, vector in self.weights.items()}
        return LinearModel(weights, factor * self.intercept)

    def to_arrays(self) -> Arrays:
        return {**self.weights, "intercept": np.array(self.intercept)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "LinearModel":
        weights = {name: arrays[name] for name in arrays if name != "intercept"}
        return cls(weights, float(arrays["intercept"]))
