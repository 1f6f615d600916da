"""The strategies that a question can use. A new one is one module and one line here."""

from typing import NamedTuple

from halver.learning.strategies.base import Strategy
from halver.learning.strategies.density import DensityWeighted
from halver.learning.strategies.hybrid import Hybrid
from halver.learning.strategies.likeliest import Likeliest
from halver.learning.strategies.margins import MaxMin, Ratio
from halver.learning.strategies.random_order import Random
from halver.learning.strategies.reach import Reach
from halver.learning.strategies.simple import Simple


class NamedStrategy(NamedTuple):
    strategy: Strategy
    title: str
    plain_words: str
    gives_evidence: bool = False
    """For the recall test. Picks near the boundary leave the likeliest matches unread."""


DEFAULT_STRATEGY = "reach"
STRATEGIES = {
    "reach": NamedStrategy(
        Reach(),
        "Reach",
        "Of the documents that the model is unsure of, asks about the one that tells it most "
        "about the others.",
    ),
    "hybrid": NamedStrategy(
        Hybrid(), "Hybrid", "Opens with ten picks by Ratio, then goes on with Simple."
    ),
    "simple": NamedStrategy(
        Simple(),
        "Simple",
        "Asks about the document that the model is least sure of. "
        "Quickest, but early on it can overlook a whole group of documents.",
    ),
    "maxmin": NamedStrategy(
        MaxMin(),
        "MaxMin",
        "Tries both answers in advance, and asks where neither would corner the model.",
    ),
    "ratio": NamedStrategy(
        Ratio(),
        "Ratio",
        "Tries both answers in advance, and asks where they would change the model equally.",
    ),
    "likeliest": NamedStrategy(
        Likeliest(),
        "Likeliest first",
        "Asks about the document most likely to be a +. For finding every one of them.",
        gives_evidence=True,
    ),
    "random": NamedStrategy(
        Random(),
        "Random",
        "Ignores the model. Needs many more labels, and is there to compare.",
        gives_evidence=True,
    ),
}
MANY_CLASS_STRATEGY = DensityWeighted()


def strategy_for(name: str, many_classes: bool) -> Strategy:
    """A strategy that needs two classes gives way where a question has more."""
    strategy = STRATEGIES[name].strategy
    return MANY_CLASS_STRATEGY if many_classes and not strategy.many_classes else strategy
