"""Shows why: which words of a text pull it towards + or −."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Floats, Vectors
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer
from halver.learning.features.terms import LONGEST_TEXT, count_words, pair_columns, stem_columns
from halver.learning.features.tokens import Span, placed_tokens
from halver.learning.features.topics import project
from halver.learning.fillers import Fillers
from halver.learning.svm.linear_model import LinearModel

_WORDS_EMBEDDED = 60
_FAINTEST = 0.15
_DENSE_DISCOUNT = 0.5
"""Scaled to unit length, a lone word's dense vector overstates its part in the text's."""

Embed = Callable[[Sequence[str]], Vectors]


class Pull(NamedTuple):
    start: int
    end: int
    """The word is `text[start:end]`."""
    strength: float
    """Roughly what it adds to the score: above 0 towards +, below 0 towards −."""


def explain(
    text: str,
    featurizer: Featurizer,
    model: LinearModel,
    embed: Embed | None = None,
    limit: int = 20,
    pool: Features | None = None,
) -> list[Pull]:
    """The strongest pulls in reading order. Without `embed`, the embedding's part is left out.

    `pool` shows which words are mere fillers.
    """
    placed = placed_tokens(text[:LONGEST_TEXT])
    if not placed:
        return []
    words = [token for token, _ in placed]
    strengths = _token_strengths(words, featurizer, model, embed)
    if pool is not None:
        strengths[Fillers(pool, featurizer.language).among(words, model)] = 0
    by_span: dict[Span, float] = defaultdict(float)
    for (_, spans), strength in zip(placed, strengths.tolist(), strict=True):
        for span in spans:
            by_span[span] += strength / len(spans)
    floor = _FAINTEST * max(map(abs, by_span.values()))
    pulls = [Pull(*span, strength) for span, strength in by_span.items() if abs(strength) > floor]
    limit = min(limit, max(4, len(by_span) // 4))  # where most words are marked, none stands out
    return sorted(sorted(pulls, key=lambda pull: -abs(pull.strength))[:limit])


def _token_strengths(
    words: list[str], featurizer: Featurizer, model: LinearModel, embed: Embed | None
) -> Floats:
    """A text is close to the sum of its words, each scored alone and weighted by its TF-IDF."""
    whole = featurizer.weigh(count_words([words], featurizer.language))
    stems = stem_columns(words, featurizer.language)
    shares = _per_use(whole["stems"].toarray()[0], stems.tolist())
    distinct, which = np.unique(words, return_inverse=True)
    alone = featurizer.weigh(count_words([[w] for w in distinct.tolist()], featurizer.language))

    pulls = np.zeros(len(distinct))
    for name in ("stems", "grams"):
        pulls += alone[name] @ model.weights[name]
    pulls += _DENSE_DISCOUNT * _above_usual(
        project(alone, featurizer.fitted) @ model.weights["topics"]
    )
    strengths = shares * pulls[which]

    if embed is not None and "embedding" in model.weights:
        # The embedding reads only the start, and gives a rare word no more say than a common one.
        read = [word for word in dict.fromkeys(words) if word.isalpha()][:_WORDS_EMBEDDED]
        leanings = _above_usual(featurizer.centre(embed(read)) @ model.weights["embedding"])
        by_word = dict(zip(read, _DENSE_DISCOUNT * shares.mean() * leanings, strict=True))
        strengths += [by_word.get(word, 0) for word in words]

    if "pairs" in model.weights:
        pairs = pair_columns(stems[:-1], stems[1:])
        halves = _per_use(whole["pairs"].toarray()[0] * model.weights["pairs"], pairs.tolist()) / 2
        strengths[:-1] += halves
        strengths[1:] += halves
    return np.asarray(strengths)


def _per_use(values: Vectors, columns: list[int]) -> Floats:
    """Each column's value, split evenly among its uses."""
    uses = Counter(columns)
    return np.array([values[column] / uses[column] for column in columns], dtype=np.float64)


def _above_usual(pulls: Vectors) -> Vectors:
    """Lone words all lean one way, only because they are unlike whole documents."""
    return pulls - np.median(pulls) if len(pulls) > 2 else pulls
