"""What a question can be for, and the model that serves each goal best."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from halver.learning.features.blocks import Features
from halver.learning.strategies import DEFAULT_STRATEGY
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.block_kernel import BlockKernel


class Goal(NamedTuple):
    title: str
    plain_words: str
    default_strategy: str
    settings: SvmSettings
    shares: Mapping[str, float]
    """How much each block of features counts."""
    shares_without_embeddings: Mapping[str, float]
    description_weight: float
    """What a document's likeness to the question adds to its score, per standard deviation."""
    hint_weight: float
    """The same for another tool's labels, were they wholly trusted."""
    stems_embedded: float = math.inf
    """An embedding reads only a text's start, so it fades where texts have more stems than this."""


DEFAULT_GOAL = "classify"
GOALS = {
    "classify": Goal(
        "Sort everything",
        "You label a few documents, and the model labels the rest.",
        DEFAULT_STRATEGY,
        SvmSettings(placed=True),
        {"stems": 0.2, "grams": 0.2, "topics": 0.05, "embedding": 0.55},
        {"stems": 0.35, "grams": 0.35, "topics": 0.3},
        description_weight=0.1,
        hint_weight=1,
        stems_embedded=50,
    ),
    "find-all": Goal(
        "Find every match",
        "You read the likeliest matches first, until hardly any can be left.",
        "likeliest",
        SvmSettings(nu=4.5, balanced=True, positive_weight=10, recentred=True),
        {"pairs": 0.4, "stems": 0.3, "grams": 0.16, "topics": 0.07, "embedding": 0.07},
        {"pairs": 0.42, "stems": 0.31, "grams": 0.17, "topics": 0.1},
        description_weight=0.02,
        hint_weight=0.2,
    ),
}


def kernel_for(features: Features, goal: str = DEFAULT_GOAL) -> tuple[BlockKernel, SvmSettings]:
    """Copies nothing: every goal reads the same features."""
    chosen = GOALS[goal]
    words = chosen.shares_without_embeddings
    if "embedding" not in features.dense:
        return BlockKernel(features, words), chosen.settings
    stems_per_text = features.sparse["stems"].nnz / len(features) if len(features) else 1
    read = min(1.0, chosen.stems_embedded / stems_per_text)
    shares = {
        name: read * share + (1 - read) * words.get(name, 0)
        for name, share in chosen.shares.items()
    }
    return BlockKernel(features, shares), chosen.settings
