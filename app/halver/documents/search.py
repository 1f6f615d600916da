"""Searching a corpus: its texts, the columns shown beside them, and notes.

The index only says which documents hold a word. The rest is done here, alike for both databases.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from sqlalchemy.orm import Session

from halver.documents import search_query
from halver.documents.search_query import SHORTEST_PREFIX, Clause, folded, without_accents
from halver.learning.arrays import Flags, Rows
from halver.learning.features.tokens import tokens
from halver.memo import Memo
from halver.store import documents, search_index
from halver.store.columns.column import ColumnValues
from halver.store.columns.values import values_of
from halver.store.documents import Document
from halver.store.pacing import paced
from halver.store.projects import Project
from halver.store.search_index import Term

MOST_RANKED = 1000

_LONGEST_TERM = 40
_MOST_TERMS = 6000  # of the longest kind, this many fill a Postgres tsvector
_FOUND = Memo[Rows](16)  # so that turning a page does not search again


def index_terms(text: str) -> list[str]:
    words = tokens(without_accents(text))
    if max(map(len, words), default=0) > _LONGEST_TERM:
        words = [word[:_LONGEST_TERM] for word in words]
    return list(dict.fromkeys(words))[:_MOST_TERMS]


def matching(
    session: Session, project: Project, query: str, notes: Sequence[ColumnValues] = ()
) -> Flags:
    """A flag for each row. From three letters on, a word outside a phrase may go on longer."""
    beside = [(_shown(each), each.codes) for each in _shown_columns(session, project)]
    beside += [(_Texts(each.texts), each.codes) for each in notes]

    def meeting(clause: Clause) -> Flags:
        flags = np.zeros(project.document_count, bool)
        flags[_in_texts(session, project, clause)] = True
        for texts, codes in beside:
            if (hits := texts.matching(clause)).any():
                flags |= hits[codes]
        return ~flags if clause.is_excluded else flags

    groups = search_query.parsed(query)
    found = np.full(project.document_count, bool(groups))
    for group in groups:
        found &= np.any([meeting(clause) for clause in group], axis=0)
    return found


def ranked(session: Session, project: Project, query: str, rows: Rows) -> Rows:
    """The first `MOST_RANKED` of these matches best first, and then the others as they are."""
    words = search_query.wanted_words(without_accents(query))
    first = rows[:MOST_RANKED]
    texts = _texts_at(session, project, first.tolist())
    relevance = np.array([_relevance(texts[row], words) for row in paced(first.tolist())])
    return np.append(first[np.argsort(-relevance, kind="stable")], rows[MOST_RANKED:])


class _Texts:
    """Many short texts as one, which a pattern gets through far quicker."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._whole = folded("\0".join([text.replace("\0", " ") for text in texts]))
        self._ends = np.cumsum([len(text) + 1 for text in self._whole.split("\0")])

    def matching(self, clause: Clause) -> Flags:
        flags = np.ones(len(self._ends), bool)
        for pattern in clause.patterns():
            starts = [match.start() for match in pattern.finditer(self._whole)]
            holding = np.searchsorted(self._ends, starts, side="right")
            flags &= np.bincount(holding, minlength=len(flags)) > 0
        return flags


def _shown_columns(session: Session, project: Project) -> list[ColumnValues]:
    return [values_of(session, project, column) for column in project.shown_columns]


@lru_cache(maxsize=8)
def _shown(column: ColumnValues) -> _Texts:
    return _Texts(column.texts)


def _in_texts(session: Session, project: Project, clause: Clause) -> Rows:
    key = project.cache_key, project.corpus_version, clause.text, clause.is_phrase
    return _FOUND.get(key, lambda: _search_texts(session, project, clause))


def _search_texts(session: Session, project: Project, clause: Clause) -> Rows:
    words = index_terms(clause.text)
    terms = [Term(w, len(w) >= SHORTEST_PREFIX and not clause.is_phrase) for w in words]
    rows = search_index.find(session, project.id, terms, project.document_count)
    if clause.is_phrase and len(tokens(clause.text)) > 1:
        [phrase], kept = clause.patterns(), []
        for batch in paced(documents.batches(np.sort(rows).tolist())):
            texts = _texts_at(session, project, batch)
            kept += [row for row, text in texts.items() if phrase.search(folded(text))]
        rows = np.array(kept, np.intp)
    return rows


def _texts_at(session: Session, project: Project, rows: Sequence[int]) -> Mapping[int, str]:
    # The numbers are written out, since binding each takes longer than reading its row.
    among = f"project_id = {project.id:d} AND position IN ({','.join(map(str, [-1, *rows]))})"
    query = f"SELECT position, text FROM {Document.__tablename__} WHERE {among}"
    return dict(session.connection().exec_driver_sql(query).all())


def _relevance(text: str, words: list[str]) -> float:
    """Higher where the words come often for the text's length, and where they come together."""
    text = without_accents(text).casefold()
    hits = sum(math.log1p(text.count(word)) for word in [*words, " ".join(words)] if word)
    return hits / math.log(100 + len(text))
