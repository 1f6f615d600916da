"""What a question's words, and its goal, say about the documents before any label."""

import numpy as np

from halver.learning.arrays import Arrays
from halver.learning.explanation import Embed
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer, sample_rows
from halver.learning.features.terms import count_words
from halver.learning.features.tokens import tokens
from halver.learning.goals import GOALS
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.prior import Prior

_WORD_BLOCKS = "stems", "grams"


def description_prior(
    description: str,
    goal: str,
    featurizer: Featurizer,
    features: Features,
    embed: Embed | None = None,
) -> Prior | None:
    """None if nothing tells the documents apart."""
    if not (words := tokens(description)):
        return None  # the centre alone would mislead in a corpus that no search gathered
    blocks = featurizer.weigh(count_words([words], featurizer.language))
    vector = {name: blocks[name].toarray()[0] / 2 for name in _WORD_BLOCKS}
    if embed and "embedding" in features.dense:
        vector["embedding"] = featurizer.centre(embed([description]))[0]
    mix = GOALS[goal].mix(features)
    directions = [(mix.description, vector)]
    if mix.typical:
        directions += [(mix.typical, {n: v}) for n, v in _centre(featurizer, features).items()]
    found = [
        weight * prior
        for weight, vector in directions
        if (prior := Prior.standardised(LinearModel(vector, 0), features))
    ]
    return sum(found[1:], found[0]) if found else None


def _centre(featurizer: Featurizer, features: Features) -> Arrays:
    """A corpus that was gathered by a search has its matches near the centre, not at the edge."""
    rows = sample_rows(len(features))
    shares = np.ones(len(rows), dtype=np.float32) / len(rows)
    centre = {name: shares @ features.sparse[name][rows] for name in _WORD_BLOCKS}
    if "embedding" in features.dense:
        centre["embedding"] = featurizer.fitted["embedding_centre"]
    return centre
