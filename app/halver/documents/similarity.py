"""How like each document is to another one, or to a description, by the model's features."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from halver.errors import ConflictError
from halver.learning.arrays import Arrays, Floats
from halver.learning.features.blocks import Features
from halver.learning.features.terms import count_terms
from halver.learning.goals import DEFAULT_GOAL, kernel_for
from halver.learning.svm.block_kernel import dot
from halver.selection.corpus import ProjectCorpus
from halver.selection.feature_cache import Representation

# A description seldom has the very words of what it means, so meaning counts most.
_BY_MEANING = {"embedding": 0.8, "stems": 0.1, "grams": 0.1}
_BY_WORDS = {"stems": 0.5, "grams": 0.5}

_LAST: WeakKeyDictionary[Features, tuple[int | str, Floats]] = WeakKeyDictionary()
"""So that turning a page takes no pass over the corpus."""


def to_document(corpus: ProjectCorpus, position: int) -> Floats:
    """Above 0 for those that are alike at all. The document and its copies are not."""
    features = _ready(corpus, position).features
    kernel = kernel_for(features, DEFAULT_GOAL)[0]
    scores = _scores(
        features, position, lambda: kernel.weight_vector(np.array([position]), np.ones(1))
    )
    original, scores = corpus.copies.get(position, position), scores.copy()
    scores[[original, *(copy for copy, its in corpus.copies.items() if its == original)]] = 0
    return scores


def to_description(corpus: ProjectCorpus, text: str) -> Floats:
    parts = _ready(corpus, 0)
    return _scores(parts.features, text, lambda: _vector(corpus, parts, text))


def _vector(corpus: ProjectCorpus, parts: Representation, text: str) -> Arrays:
    featurizer = parts.featurizer
    blocks = featurizer.weigh(count_terms([text], featurizer.language))
    vector = {name: block.toarray()[0] for name, block in blocks.items()}
    if embed := corpus.embed():
        vector["embedding"] = featurizer.embedding_block(embed([text]), blocks)[0]
    return {n: share * vector[n] for n, share in (_BY_MEANING if embed else _BY_WORDS).items()}


def _scores(features: Features, key: int | str, vector: Callable[[], Arrays]) -> Floats:
    if (last := _LAST.get(features)) is None or last[0] != key:
        last = _LAST[features] = key, dot(features, vector())
    return last[1]


def _ready(corpus: ProjectCorpus, position: int) -> Representation:
    if corpus.representation is None or position >= corpus.size:
        raise ConflictError("The documents are still being prepared. Try again in a moment.")
    return corpus.representation
