"""Groups documents into themes by their features, and finds each theme's typical words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from halver.learning.arrays import Floats, Rows
from halver.learning.features.blocks import Features
from halver.learning.features.terms import stem_columns
from halver.learning.features.tokens import tokens

_WORDS = 8
_CHARACTERS_READ = 2000
_STARTS = 5
_FEW_TEXTS = 10
"""As if this many average texts held each word too, so that a rare one gains nothing by chance."""


class Cluster(NamedTuple):
    rows: Rows
    """The most typical first."""
    words: list[str]


def find_themes(
    features: Features, texts: Sequence[str], language: str, count: int
) -> list[Cluster]:
    """The largest first, and always the same. Fewer where the texts are too few or too alike."""
    from sklearn.cluster import KMeans  # slow to import

    if not texts:
        return []
    vectors = features.dense.get("embedding", features.dense["topics"])
    count = min(count, len({row.tobytes() for row in vectors.round(3) + 0.0}))
    with threadpool_limits(1):  # sums come out the same however many cores there are
        means = KMeans(count, n_init=_STARTS, random_state=0).fit(vectors)

    words, holds = _words_held(texts, language)
    overall = holds.sum(axis=0) / len(texts)
    # A word such as "what" is common, and the texts that hold it have little else in common.
    leans = np.linalg.norm(holds.T @ (vectors - vectors.mean(axis=0)), axis=1)
    weights = -np.log(overall) * leans / (holds.sum(axis=0) + _FEW_TEXTS)
    found = []
    for label in np.unique(means.labels_):
        rows = np.flatnonzero(means.labels_ == label)
        likeness = vectors[rows] @ means.cluster_centers_[label]
        typical = _typical(words, holds[rows].sum(axis=0) / len(rows) - overall, weights)
        found.append(Cluster(rows[np.argsort(-likeness, kind="stable")], typical))
    return sorted(found, key=lambda cluster: -len(cluster.rows))


def _typical(words: list[str], excess: Floats, weights: Floats) -> list[str]:
    """`excess` is how much more of the theme's texts hold each word than of all texts."""
    ranked = np.argsort(-excess * weights, kind="stable")[: 4 * _WORDS]
    best = {words[n]: excess[n] for n in ranked if excess[n] > 0}
    # Where words are not spaced, tokens are characters and their pairs. A pair says more than
    # either half, and one that overlaps a commoner pair mostly straddles two words.
    pairs: list[str] = []
    for word in sorted(best, key=lambda word: -best[word]):
        if len(tokens(word)) == 1:
            continue
        if any(word[0] == pair[-1] or word[-1] == pair[0] for pair in pairs):
            del best[word]
        else:
            pairs.append(word)
        for half in word:
            best.pop(half, None)
    return list(best)[:_WORDS]


def _words_held(texts: Sequence[str], language: str) -> tuple[list[str], csr_array]:
    """Each stem's commonest spelling, and which texts hold each. Numbers and letters are none."""
    held = [set(tokens(text[:_CHARACTERS_READ])) for text in texts]
    uses = Counter(word for words in held for word in words)
    known = [w for w, n in uses.items() if n > 1 and not w.isdecimal() and len(w.encode()) > 2]
    known.sort(key=lambda word: (-uses[word], word))
    stems = stem_columns(known, language)
    _, first, columns = np.unique(stems, return_index=True, return_inverse=True)
    column_of = dict(zip(known, columns.tolist(), strict=True))
    by_text = [sorted({column_of[word] for word in words if word in column_of}) for words in held]
    ends = np.cumsum([0, *map(len, by_text)])
    indices = np.array([column for each in by_text for column in each], np.intp)
    holds = csr_array((np.ones(len(indices)), indices, ends), shape=(len(texts), len(first)))
    return [known[place] for place in first], holds
