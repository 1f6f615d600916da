"""Ranks a pool by a few words that describe the positives, for a start without examples."""

import numpy as np

from halver.learning.arrays import Floats, Vectors
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer
from halver.learning.features.terms import count_words
from halver.learning.features.tokens import tokens
from halver.learning.svm.block_kernel import dot


def relevance(
    description: str, featurizer: Featurizer, features: Features, embedding: Vectors | None = None
) -> Floats | None:
    """How well each document fits the description, or None if nothing tells them apart.

    `embedding` is the description's own vector, and counts if the features hold embeddings.
    """
    words = tokens(description)
    if not words:
        return None
    blocks = featurizer.weigh(count_words([words], featurizer.language))
    vector = {name: blocks[name].toarray()[0] for name in ("stems", "grams")}
    if embedding is not None and "embedding" in features.dense:
        vector["embedding"] = featurizer.centre(embedding.reshape(1, -1))[0]
    fit = dot(features, vector) / len(vector)
    return fit if np.ptp(fit) > 0 else None
