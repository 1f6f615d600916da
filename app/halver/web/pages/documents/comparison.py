"""Two references field by field, with the words that differ."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import Indel

from halver.formats.references.matching import plain

_FIELDS = {
    "Title": ["title"],
    "Authors": ["authors"],
    "Published": ["journal", "year", "volume", "issue", "pages"],
    "DOI, PMID": ["doi", "pmid"],
    "Abstract": ["abstract"],
}
_MOST_WORDS, _SHOWN_WORDS, _LEAD_IN = 1000, 36, 8

Run = tuple[str, bool]
"""Some words, and whether the other side lacks them."""


class ComparedField(NamedTuple):
    name: str
    sides: list[list[Run]]
    """Only one, where both say the same."""


def rows(one: Mapping[str, str], other: Mapping[str, str]) -> Iterator[ComparedField]:
    for name, names in _FIELDS.items():
        words = [
            " · ".join(side[n] for n in names if n in side).split()[:_MOST_WORDS]
            for side in (one, other)
        ]
        # Case, accents and punctuation are no difference.
        bare = [[plain(word) for word in side] for side in words]
        differs = [[False] * len(side) for side in words]
        for step in Indel.editops(*bare) if all(words) else ():
            side, at = (0, step.src_pos) if step.tag == "delete" else (1, step.dest_pos)
            differs[side][at] = bool(bare[side][at])
        is_same = all(words) and not any(map(any, differs))
        if any(words):
            yield ComparedField(name, list(map(_runs, words, differs))[: 1 if is_same else 2])


def _runs(words: list[str], differs: list[bool]) -> list[Run]:
    """Of a long text, the part around its first difference."""
    first = differs.index(True) if any(differs) else 0
    start = max(0, min(first - _LEAD_IN, len(words) - _SHOWN_WORDS))
    end = start + _SHOWN_WORDS
    grouped = groupby(zip(words[start:end], differs[start:end], strict=True), key=itemgetter(1))
    runs = [(" ".join(word[:200] for word, _ in run), is_new) for is_new, run in grouped]
    return [("…", False)] * (start > 0) + runs + [("…", False)] * (end < len(words))
