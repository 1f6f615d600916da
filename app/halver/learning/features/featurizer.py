"""Learns a corpus's statistics from a sample, then turns any texts into features on their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from halver.learning.arrays import Arrays, Rows, Vectors
from halver.learning.features.blocks import Features
from halver.learning.features.language import detect_language
from halver.learning.features.neighbours import drawn, neighbours, smooth, unit_length
from halver.learning.features.terms import COLUMNS, Terms, count_terms
from halver.learning.features.topics import fit_topics, project

VERSION = 3
"""Raised whenever the same texts would give other features, so that caches are made again."""

SAMPLE_SIZE = 5000
_TOPICS_SHARE = 0.25
"""Of the likeness by which an embedding's neighbours are found."""
_SECOND_ROUND = 0.3


def sample_rows(size: int) -> Rows:
    """Which of this many documents to fit on, in rising order. Always the same ones."""
    return np.sort(np.random.default_rng(0).choice(size, min(size, SAMPLE_SIZE), replace=False))


@dataclass(frozen=True, eq=False)
class Featurizer:
    language: str
    fitted: Arrays
    """Numbers only: hashed terms' weights, the topics, and the sample's dense vectors."""

    @classmethod
    def fit(cls, sample: Sequence[str]) -> "Featurizer":
        """A featurizer for words alone, from the texts at `sample_rows`."""
        language = detect_language(sample)
        terms = count_terms(sample, language)
        fitted = {f"idf_{name}": _idf(counts) for name, counts in terms._asdict().items()}
        sparse = _tf_idf(terms, fitted)
        fitted |= fit_topics(sparse)
        return cls(language, fitted | {"topic_anchors": project(sparse, fitted)})

    def with_embeddings(self, of_sample: Vectors) -> "Featurizer":
        """The featurizer that takes embeddings as well, given those of the sample."""
        # What all of a corpus's embeddings have in common says nothing about any one document.
        centre = of_sample.mean(axis=0)
        anchors = unit_length(of_sample - centre)
        fitted = self.fitted | {"embedding_centre": centre, "embedding_anchors": anchors}
        near = _by_words_and_meaning(anchors, fitted["topic_anchors"], fitted)
        fitted["smoothed_anchors"] = drawn(anchors, near @ anchors)
        return Featurizer(self.language, fitted)

    def centred_on(self, embeddings: Vectors) -> "Featurizer":
        """One that can `centre` embeddings, though not yet draw them towards their neighbours."""
        centre = {"embedding_centre": embeddings.mean(axis=0)}
        return Featurizer(self.language, self.fitted | centre)

    @property
    def needs_embeddings(self) -> bool:
        return "embedding_centre" in self.fitted

    def transform(self, texts: Sequence[str], embeddings: Vectors | None = None) -> Features:
        """A row for each text, which does not depend on the other texts."""
        if self.needs_embeddings != (embeddings is not None):
            raise ValueError("give embeddings if, and only if, the featurizer was fitted with them")
        if embeddings is not None and len(embeddings) != len(texts):
            raise ValueError("give one embedding for each text")
        sparse = self.weigh(count_terms(texts, self.language))
        dense = {"topics": smooth(project(sparse, self.fitted), self.fitted["topic_anchors"])}
        if embeddings is not None:
            dense["embedding"] = self.embedding_block(embeddings, sparse)
        return Features(sparse, dense)

    def embedding_block(self, embeddings: Vectors, sparse: Mapping[str, csr_array]) -> Vectors:
        """All that embeddings add to the features of words alone."""
        vectors, anchors = self.centre(embeddings), self.fitted["embedding_anchors"]
        if "smoothed_anchors" not in self.fitted:  # a stored model of version 2 keeps its scores
            return smooth(vectors, anchors)
        near = _by_words_and_meaning(vectors, project(sparse, self.fitted), self.fitted)
        once = drawn(vectors, near @ anchors)
        return drawn(once, near @ self.fitted["smoothed_anchors"], _SECOND_ROUND)

    def weigh(self, terms: Terms) -> dict[str, csr_array]:
        return _tf_idf(terms, self.fitted)

    def centre(self, embeddings: Vectors) -> Vectors:
        return unit_length(embeddings - self.fitted["embedding_centre"])

    def to_arrays(self) -> Arrays:
        return self.fitted | {"language": np.array(self.language), "version": np.array(VERSION)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Featurizer":
        fitted = dict(arrays)
        if fitted.pop("version", None) not in (2, VERSION):
            raise ValueError("this featurizer was made by another version of Halver")
        return cls(str(fitted.pop("language")), fitted)


def _by_words_and_meaning(vectors: Vectors, topics: Vectors, fitted: Arrays) -> csr_array:
    weighted = np.hstack([(1 - _TOPICS_SHARE) * vectors, _TOPICS_SHARE * topics])
    anchors = np.hstack([fitted["embedding_anchors"], fitted["topic_anchors"]])
    return neighbours(weighted, anchors, capped=True)


def _idf(counts: csr_array) -> Vectors:
    documents = np.bincount(counts.indices, minlength=COLUMNS)
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + documents)), dtype=np.float32)


def _tf_idf(terms: Terms, fitted: Arrays) -> dict[str, csr_array]:
    from sklearn.preprocessing import normalize  # slow to import

    blocks = {}
    for name, counts in terms._asdict().items():
        weights = (1 + np.log(counts.data)) * fitted[f"idf_{name}"][counts.indices]
        block = csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)
        blocks[name] = normalize(block, copy=False) if block.nnz else block
    return blocks
