"""Searching a corpus. The query is plain words, never syntax."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sqlalchemy.orm import Session

from halver.learning.features.tokens import pieces, tokens
from halver.store import documents, filters, search_index
from halver.store.documents import Document
from halver.store.pacing import paced
from halver.store.projects import Project
from halver.store.search_index import Term

MOST_MATCHES = 1000

_LONGEST_TERM = 40
_MOST_TERMS = 6000  # of the longest kind, this many fill a Postgres tsvector
_ACCENTS = re.compile("[\u0300-\u036f]")


class Matches(NamedTuple):
    documents: list[Document]
    """Best first, and one of each group of copies."""
    is_cut_short: bool


def index_terms(text: str) -> list[str]:
    words = tokens(_without_accents(text))
    if max(map(len, words), default=0) > _LONGEST_TERM:
        words = [word[:_LONGEST_TERM] for word in words]
    return list(dict.fromkeys(words))[:_MOST_TERMS]


def query_words(query: str) -> list[str]:
    return list(dict.fromkeys(run or word for run, word in pieces(query)))


def find(
    session: Session, project: Project, query: str, among: Sequence[int] | None = None
) -> Matches:
    """Documents with every word of the query. From three letters on, a word may go on longer.

    `among` is in rising order.
    """
    terms = [Term(term, len(term) >= 3) for term in index_terms(query)]
    if not terms:
        return Matches([], False)
    everywhere = paced(_positions(session, project, terms))
    hits = (p for p in everywhere if among is None or filters.includes(among, p))
    positions = list(islice(hits, MOST_MATCHES + 1))
    found = documents.at_positions(session, project, positions[:MOST_MATCHES])
    words = query_words(_without_accents(query))
    # A copy stands in where its original lacks the words, or lies outside the filter.
    groups = {d.copy_of: d for d in reversed(found) if d.copy_of is not None}
    groups |= {d.position: d for d in found if d.copy_of is None}
    relevance = {d.position: _relevance(d.text, words) for d in paced(groups.values())}
    best = sorted(groups.values(), key=lambda d: (-relevance[d.position], d.position))
    return Matches(best, len(positions) > MOST_MATCHES)


def browse(
    session: Session, project: Project, query: str, among: Sequence[int] | None, part: slice
) -> tuple[Matches, int]:
    """One page of what a query finds, or without one of the rows in order, and the total."""
    if query.strip():
        found, is_cut_short = find(session, project, query, among)
        return Matches(found[part], is_cut_short), len(found)
    rows = range(project.document_count) if among is None else among
    return Matches(documents.at_positions(session, project, rows[part]), False), len(rows)


def _positions(session: Session, project: Project, terms: list[Term]) -> Iterator[int]:
    start, stop, size = 0, project.document_count, MOST_MATCHES + 1
    while found := search_index.find(session, project.id, terms, start, stop, size):
        yield from found
        start, size = found[-1] + 1, size * 4


def _relevance(text: str, words: list[str]) -> float:
    """Higher where the words come often for the text's length, and where they come together."""
    text = _without_accents(text).casefold()
    hits = sum(math.log1p(text.count(word)) for word in [*words, " ".join(words)])
    return hits / math.log(100 + len(text))


def _without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
