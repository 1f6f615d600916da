"""Guess the id and text columns from their names and first values."""

import re
from collections.abc import Mapping, Sequence

from halver.formats.names import default_name
from halver.formats.vocabulary import (
    BODIES,
    EXPORT_ID,
    IDS,
    LIKELY_BODIES,
    METADATA,
    TITLES,
    key,
    words,
)

# The first values of each column that may be chosen, stripped.
Sample = Mapping[str, Sequence[str]]

# Links, codes and lists are long without being text.
_NOT_PROSE = re.compile(
    r"""(https?://|www\.)\S+|(?=\S*\d)[!-~]++|[\[{]["'{\d].*[\]}]|\[?\{".*|[\d\W]+"""
)
_PEOPLE = {"user", "author", "customer", "reviewer", "annotator"}


def is_title(column: str) -> bool:
    return key(column) in TITLES or words(column)[-1:] == ["title"]


def guess_id(sample: Sample) -> str | None:
    if EXPORT_ID in sample:
        return EXPORT_ID
    # In Web of Science's exports, ID holds keywords.
    if {"PT", "UT"} <= sample.keys():
        return "UT"
    named = sorted((c for c in sample if key(c) in IDS), key=lambda c: key(c) != "id")
    suffixed = [c for c in sample if words(c)[-1:] == ["id"] and words(c)[0] not in _PEOPLE]
    suffixed += [c for c in sample if key(c) == "filename"]
    numbering = [c for c in list(sample)[:1] if len(sample) > 1 and _numbers_rows(c, sample[c])]
    distinct = [c for c in named + suffixed + numbering if _is_distinct(sample[c])]
    return next(iter(distinct + named), None)


def guess_text(sample: Sample) -> list[str]:
    """The title, if there is one, then the body. Empty if no column holds anything."""
    prose = {column: _prose_length(values) for column, values in sample.items()}
    title = next((c for c in sample if key(c) in TITLES), None)
    others = [column for column in sample if column != title]
    body = max((c for c in others if key(c) in BODIES), key=prose.__getitem__, default=None)
    # An abstract may be missing from all of the first rows, where the title has to do.
    if body is None or not (any(sample[body]) or (title and (prose[title] or body == "abstract"))):
        weight = {column: prose[column] * _name_weight(column) for column in others}
        best = max(others, key=weight.__getitem__, default=None)
        least = prose[title] if title else 0
        if best and weight[best] > least:
            body = best
    if body and not title:
        title = next((c for c in others if _is_title_of(c, body)), None)
    if chosen := [column for column in (title, body) if column]:
        return chosen
    return [column for column in sample if any(sample[column])][:1]


def _is_title_of(column: str, body: str) -> bool:
    """`review_title` goes with `review_text`, but `job_title` does not."""
    return column != body and is_title(column) and words(column)[:1] == words(body)[:1]


def _name_weight(column: str) -> float:
    parts = {key(column), *words(column)}
    if parts & METADATA:
        return 0.01
    return 4 if parts & (BODIES | LIKELY_BODIES) else 1


def _prose_length(values: Sequence[str]) -> int:
    # Distinct values only: a category repeated on every row says little. In bytes, because a
    # Chinese character says as much as several letters.
    prose = (value for value in set(values) if not _NOT_PROSE.fullmatch(value))
    return sum(len(value.encode(errors="replace")) for value in prose)


def _is_distinct(values: Sequence[str]) -> bool:
    return all(values) and len(set(values)) == len(values)


def _numbers_rows(column: str, values: Sequence[str]) -> bool:
    """A first column without a telling name may still count the rows or hold their codes."""
    if column == default_name(0):
        return len(values) > 2 and all(re.fullmatch(r"[A-Za-z_-]{0,10}\d{1,30}", v) for v in values)
    counts = ([str(n + start) for n in range(len(values))] for start in (0, 1))
    return len(values) > 2 and list(values) in counts
