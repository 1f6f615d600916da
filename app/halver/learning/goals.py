"""What a question can be for, and the model that serves each goal best."""

from collections.abc import Mapping
from typing import NamedTuple

from halver.learning.features.blocks import Features
from halver.learning.strategies import DEFAULT_STRATEGY
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.block_kernel import BlockKernel


class Mix(NamedTuple):
    shares: Mapping[str, float]
    """How much each block of features counts."""
    description: float
    """What a document's likeness to the question adds to its score, per standard deviation."""
    typical: float = 0
    """The same for its likeness to the corpus's centre, in each block."""


class Goal(NamedTuple):
    title: str
    plain_words: str
    default_strategy: str
    settings: SvmSettings
    with_embeddings: Mix
    words_alone: Mix
    hint_weight: float
    """What another tool's labels add to a score, per standard deviation, if wholly trusted."""

    def mix(self, features: Features) -> Mix:
        return self.with_embeddings if "embedding" in features.dense else self.words_alone


DEFAULT_GOAL, FIND_ALL = "classify", "find-all"
GOALS = {
    DEFAULT_GOAL: Goal(
        "Sort everything",
        "You label a few documents, and the model labels the rest.",
        DEFAULT_STRATEGY,
        SvmSettings(nu=0.25, placed=True),
        Mix({"stems": 0.19, "grams": 0.19, "topics": 0.02, "embedding": 0.6}, 0.1),
        Mix({"stems": 0.35, "grams": 0.35, "topics": 0.3}, 0.03),
        hint_weight=1,
    ),
    FIND_ALL: Goal(
        "Find every match",
        "You read the likeliest matches first, until hardly any can be left.",
        "likeliest",
        SvmSettings(nu=2, balanced=True, positive_weight=10, recentred=True),
        Mix(
            {"pairs": 0.35, "stems": 0.5, "grams": 0.05, "topics": 0.02, "embedding": 0.08},
            0.02,
            typical=0.014,
        ),
        Mix({"pairs": 0.4, "stems": 0.46, "grams": 0.05, "topics": 0.09}, 0.02, typical=0.014),
        hint_weight=0.2,
    ),
}


def kernel_for(features: Features, goal: str = DEFAULT_GOAL) -> tuple[BlockKernel, SvmSettings]:
    """Copies nothing: every goal reads the same features."""
    return BlockKernel(features, GOALS[goal].mix(features).shares), GOALS[goal].settings
