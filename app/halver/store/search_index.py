"""Finds documents by their words: FTS5 on SQLite, a tsvector on Postgres.

Halver cuts the words itself, so both give the same results. A term holds no space or quote.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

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


def find(
    session: Session, project_id: int, terms: Sequence[Term], start: int, stop: int, limit: int
) -> list[int]:
    """The first positions in a range that have every term."""
    if _is_sqlite(session):
        condition = f"{TABLE} MATCH :query"
        query = " AND ".join(f'"{word}"' + "*" * is_prefix for word, is_prefix in terms)
    else:
        condition = "terms @@ CAST(:query AS tsquery)"
        query = " & ".join(f"'{word}'" + ":*" * is_prefix for word, is_prefix in terms)
    sql = f"SELECT rowid FROM {TABLE} WHERE {condition} AND {_IN_RANGE} ORDER BY rowid LIMIT :limit"
    values = {"query": query, "limit": limit, **_range(project_id, start, stop)}
    return [key % _POSITIONS for key in session.scalars(text(sql), values)]


def _range(project_id: int, start: int, stop: int) -> dict[str, int]:
    return {"low": project_id * _POSITIONS + start, "high": project_id * _POSITIONS + stop}


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
