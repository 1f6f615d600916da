"""Turns a few words that describe the positives into a prior."""

from halver.learning.explanation import Embed
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer
from halver.learning.features.terms import count_words
from halver.learning.features.tokens import tokens
from halver.learning.goals import GOALS
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.prior import Prior


def description_prior(
    description: str,
    goal: str,
    featurizer: Featurizer,
    features: Features,
    embed: Embed | None = None,
) -> Prior | None:
    """How well each document fits the description, or None if nothing tells them apart."""
    words = tokens(description)
    if not words:
        return None
    blocks = featurizer.weigh(count_words([words], featurizer.language))
    vector = {name: blocks[name].toarray()[0] for name in ("stems", "grams")}
    if embed and "embedding" in features.dense:
        vector["embedding"] = featurizer.centre(embed([description]))[0]
    prior = Prior.standardised(LinearModel(vector, 0), features)
    return prior and GOALS[goal].description_weight * prior
