"""Finds documents by their words: FTS5 on SQLite, a tsvector on Postgres.

Halver cuts the words itself, so both give the same results. A term holds no space or quote.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import text
from sqlalchemy.orm import Session

TABLE = "search_index"
_POSITIONS = 1 << 32
_IN_RANGE = "rowid >= :low AND rowid < :high"


class Term(NamedTuple):
    word: str
    is_prefix: bool


def add(session: Session, project_id: int, first: int, terms: Iterable[Iterable[str]]) -> None:
    """Index the documents from position `first` on."""
    value = ":terms" if _is_sqlite(session) else "array_to_tsvector(string_to_array(:terms, ' '))"
    rows = [
        {"key": key, "terms": " ".join(words)}
        for key, words in enumerate(terms, project_id * _POSITIONS + first)
    ]
    session.execute(text(f"INSERT INTO {TABLE} (rowid, terms) VALUES (:key, {value})"), rows)


def remove(session: Session, project_id: int, start: int, stop: int) -> None:
    session.execute(text(f"DELETE FROM {TABLE} WHERE {_IN_RANGE}"), _range(project_id, start, stop))


def find(session: Session, project_id: int, terms: Sequence[Term], stop: int) -> NDArray[np.intp]:
    """The positions before `stop` that have every term, in no order."""
    if _is_sqlite(session):
        condition, joined = f"{TABLE} MATCH :query", "group_concat(rowid - :low, ' ')"
        query = " AND ".join(f'"{word}"' + "*" * is_prefix for word, is_prefix in terms)
    else:
        condition = "terms @@ CAST(:query AS tsquery)"
        joined = "string_agg(CAST(rowid - :low AS text), ' ')"
        query = " & ".join(f"'{word}'" + ":*" * is_prefix for word, is_prefix in terms)
    # As one text, since a common word has too many rows to make an object of each.
    sql = text(f"SELECT {joined} FROM {TABLE} WHERE {condition} AND {_IN_RANGE}")
    found = session.scalar(sql, {"query": query, **_range(project_id, 0, stop)})
    return np.fromstring(found, np.intp, sep=" ") if found else np.zeros(0, np.intp)


def _range(project_id: int, start: int, stop: int) -> dict[str, int]:
    return {"low": project_id * _POSITIONS + start, "high": project_id * _POSITIONS + stop}


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
