"""Tells words that say something from numbers and words such as "an", in any language.

Such words are short or common, and the documents that hold them score much like any others.
"""

from unicodedata import east_asian_width

import numpy as np

from halver.learning.arrays import Flags
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import sample_rows
from halver.learning.features.terms import stem_columns
from halver.learning.svm.linear_model import LinearModel

_FEW_DOCUMENTS = 5
_SHORTEST_LEAN, _COMMONEST_LEAN, _LEAN = 1.0, 0.7, 0.5
"""How far from the mean, in deviations, the documents with such a word must score."""


class Fillers:
    def __init__(self, pool: Features, language: str) -> None:
        rows = sample_rows(len(pool))
        self._sample, self._language = pool if len(rows) == len(pool) else pool.take(rows), language

    def among(self, words: list[str], model: LinearModel) -> Flags:
        holds = self._sample.sparse["stems"][:, stem_columns(words, self._language)] > 0
        scores, counts = model.scores(self._sample), holds.sum(axis=0)
        # As if a few more documents held the word and were average, so that chance shows no lean.
        leans = np.abs((scores - scores.mean()) @ holds) / (counts + _FEW_DOCUMENTS)
        shares = np.where(counts > _FEW_DOCUMENTS, counts / len(scores), 0)
        lengths = np.array([_length(word) for word in words])
        is_usual = (shares > 0.04) | ((shares > 0.005) & (lengths <= 5))
        needed = np.select(
            [lengths <= 2, shares > 0.2, is_usual], [_SHORTEST_LEAN, _COMMONEST_LEAN, _LEAN]
        )
        return np.asarray((leans < needed * scores.std()) | [word.isdecimal() for word in words])


def _length(word: str) -> int:
    """A Chinese character or an emoji says as much as a short word."""
    return sum(3 if east_asian_width(sign) == "W" else 1 for sign in word)
