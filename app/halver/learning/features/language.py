"""Tells which language a corpus is written in."""

from collections import Counter
from collections.abc import Sequence

import py3langid

MIXED = "mul"
"""The ISO 639 code for a corpus that no one language dominates."""

_VOTERS = 300
_LETTERS_READ = 500
_DOMINANT_SHARE = 0.8


def detect_language(texts: Sequence[str]) -> str:
    """An ISO 639 code. Texts vote by their length, because short ones are often misjudged."""
    votes: Counter[str] = Counter()
    for text in texts[:: max(1, len(texts) // _VOTERS)]:
        start = text[:_LETTERS_READ]
        votes[py3langid.classify(start)[0]] += sum(map(str.isalpha, start))
    for language, weight in votes.most_common(1):
        if weight > _DOMINANT_SHARE * votes.total():
            return language
    return MIXED
