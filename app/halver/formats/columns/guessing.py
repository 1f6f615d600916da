"""Guess the id and text columns from their names and first values."""

import re
from collections.abc import Mapping, Sequence

from halver.formats.names import default_name
from halver.formats.references.fields import abstract_columns, holds_references, reference_columns
from halver.formats.vocabulary import (
    BODIES,
    EXPORT_ID,
    IDS,
    LIKELY_BODIES,
    METADATA,
    TITLES,
    key,
    says_no_abstract,
    unwrapped,
    words,
)

# The first values of each column that may be chosen, stripped.
Sample = Mapping[str, Sequence[str]]

# Links, codes and lists are long without being text.
_NOT_PROSE = re.compile(
    r"""(https?://|www\.)\S+|(?=\S*\d)[!-~]++|[\[{]["'{\d].*[\]}]|\[?\{".*|[\d\W]+"""
)
_CUT_OFF = re.compile(r" ?(…|\.\.\.|\[(…|\.\.\.)\])( ?https?://\S+| ?\[\+\d+ chars\])?$")
_AUTHOR_YEAR = re.compile(r"[^\W\d_]{2}[^\W\d]{0,60}[:-]?(19|20)\d\d(?!\d)")
_PEOPLE = {"user", "author", "customer", "reviewer", "annotator"}


def is_title(column: str) -> bool:
    return key(column) in TITLES or key(column) == "displayname" or words(column)[-1:] == ["title"]


def guess_id(sample: Sample) -> str | None:
    if EXPORT_ID in sample:
        return EXPORT_ID
    # In Web of Science's exports, ID holds keywords.
    if {"PT", "UT"} <= sample.keys():
        return "UT"
    if holds_references(sample):
        sample = {c: cells for c, cells in sample.items() if not _are_citation_keys(c, cells)}
    named = sorted((c for c in sample if key(c) in IDS), key=lambda c: key(c) != "id")
    suffixed = [c for c in sample if words(c)[-1:] == ["id"] and words(c)[0] not in _PEOPLE]
    suffixed += [c for c in sample if key(c) == "filename"]
    numbering = [c for c in list(sample)[:1] if len(sample) > 1 and _numbers_rows(c, sample[c])]
    distinct = [c for c in named + suffixed + numbering if _is_distinct(sample[c])]
    return next(iter(distinct + named), None)


def guess_text(sample: Sample) -> list[str]:
    """The title, if there is one, then the body. Empty if no column holds anything."""
    if holds_references(sample):
        return _of_references(sample)
    columns = {name: column for column, name in unwrapped(sample).items()}
    return [columns[name] for name in _of_table({n: sample[c] for n, c in columns.items()})]


def _of_table(sample: Sample) -> list[str]:
    varied = {column: values for column, values in sample.items() if not _has_one_value(values)}
    # Unless it is named as the text, and nothing else could be.
    sentences = ([v for v in values if " " in v or not v.isascii()] for values in varied.values())
    if any(map(_prose_length, sentences)) or not any(key(c) in BODIES for c in sample):
        sample = varied if len(sample) > 1 else sample
    prose = {column: _prose_length(values) for column, values in sample.items()}
    title = next((c for c in sample if key(c) in TITLES), None)
    others = [column for column in sample if column != title]
    body = max((c for c in others if key(c) in BODIES), key=prose.__getitem__, default=None)
    if body is None or not (any(sample[body]) or (title and prose[title])):
        weight = {column: prose[column] * _name_weight(column) for column in others}
        best = max(others, key=weight.__getitem__, default=None)
        least = prose[title] if title else 0
        if best and weight[best] > least:
            body = best
    if body:
        wholes = (c for c in others if _is_cut_from(sample[body], sample[c]))
        body = max(wholes, key=prose.__getitem__, default=body)
    if body and not title:
        title = next((c for c in others if _is_title_of(c, body)), None)
    # Posts and their comments come in one file, each kind with its own name for the text.
    alternatives = [
        column
        for column in others
        if body and {key(column), key(body)} <= BODIES and _fills_gaps(sample[column], sample[body])
    ]
    if chosen := [column for column in (title, body, *alternatives) if column]:
        return chosen
    return [column for column in sample if any(sample[column])][:1]


def _of_references(sample: Sample) -> list[str]:
    """An abstract may be missing from all of the first rows, where the title has to do."""
    fields = reference_columns(sample)
    named = fields.get("abstract")

    def fitness(column: str) -> tuple[bool, bool, int]:
        size = _prose_length([value for value in sample[column] if not says_no_abstract(value)])
        is_text = size > 0 and not _has_one_value(sample[column])
        return is_text, column == named, size

    bodies = [c for c in abstract_columns(list(sample)) if c == named or fitness(c)[0]]
    if not (body := max(bodies, key=fitness, default=None)):
        return [fields["title"]]
    return [
        fields["title"],
        next((c for c in bodies if _is_cut_from(sample[body], sample[c])), body),
    ]


def _has_one_value(values: Sequence[str]) -> bool:
    return len(values) > 1 and len(set(values)) == 1 and bool(values[0])


def _fills_gaps(values: Sequence[str], body: Sequence[str]) -> bool:
    return any(values) and not any(map(all, zip(values, body, strict=True)))


def _is_cut_from(short: Sequence[str], whole: Sequence[str]) -> bool:
    """Whether each text starts the other column's, and some visibly break off."""
    starts = [_CUT_OFF.sub("", text) for text in short]
    if not all(map(str.startswith, whole, starts)):
        return False
    cut = [(s, w) for s, w, start in zip(short, whole, starts, strict=True) if s and w != start]
    # A longer column may also be the text with something added, such as its label.
    longest = max(map(len, short), default=0)
    is_limit = sum(len(s) >= longest - 1 for s, _ in cut) > max(1, len(cut) / 2)
    return is_limit or any(_CUT_OFF.search(s) and len(w) > len(s) for s, w in cut)


def _is_title_of(column: str, body: str) -> bool:
    """`review_title` goes with `review_text`, but `job_title` does not.

    So does `title.rendered` with `content.rendered`.
    """
    own, other = words(column), words(body)
    if "." in column and key(column.partition(".")[0]) in TITLES and own[1:] == other[1:]:
        return column != body
    return column != body and is_title(column) and own[:1] == other[:1]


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


def _are_citation_keys(column: str, values: Sequence[str]) -> bool:
    """Such as "Smith2020", which as an id would name the author on every screen."""
    return key(column) == "id" and 2 * sum(map(bool, map(_AUTHOR_YEAR.match, values))) > len(values)


def _is_distinct(values: Sequence[str]) -> bool:
    return all(values) and len(set(values)) == len(values)


def _numbers_rows(column: str, values: Sequence[str]) -> bool:
    """A first column without a telling name may still count the rows or hold their codes."""
    if column == default_name(0):
        return len(values) > 2 and all(re.fullmatch(r"[A-Za-z_-]{0,10}\d{1,30}", v) for v in values)
    counts = ([str(n + start) for n in range(len(values))] for start in (0, 1))
    return len(values) > 2 and list(values) in counts
