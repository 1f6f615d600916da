"""What is believed before any label: a score for each document, to which the SVM adds its own."""

import hashlib
from dataclasses import dataclass

from halver.learning.arrays import Floats
from halver.learning.features.blocks import Features
from halver.learning.lazy import lazy
from halver.learning.svm.linear_model import LinearModel

_FLAT = 1e-6


@dataclass(frozen=True, eq=False)
class Prior:
    """Priors can be weighted and summed: `0.1 * one + 0.3 * other`."""

    scores: Floats
    """Of every document in the pool."""
    linear: LinearModel | None = None
    """Gives the same scores from the features. Without it, a model cannot leave its pool."""

    @classmethod
    def standardised(cls, model: LinearModel, features: Features) -> "Prior | None":
        """With a mean of 0 and a deviation of 1. None if the model tells no documents apart."""
        scores = model.scores(features)
        if not len(scores) or (deviation := float(scores.std())) < _FLAT:
            return None
        mean = float(scores.mean())
        return 1 / deviation * cls(scores - mean, model + LinearModel({}, -mean))

    def __add__(self, other: "Prior") -> "Prior":
        return Prior(
            self.scores + other.scores, self.linear and other.linear and self.linear + other.linear
        )

    def __rmul__(self, weight: float) -> "Prior":
        return Prior(weight * self.scores, self.linear and weight * self.linear)

    @lazy
    def key(self) -> bytes:
        """Equal for equal scores."""
        return hashlib.sha256(self.scores.tobytes()).digest()

    @lazy
    def opposite(self) -> "Prior":
        return -1 * self
