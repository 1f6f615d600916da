"""Which rows a filter, a search and a likeness leave, and in what order."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

from halver.documents import lookup, row_filters, search, similarity
from halver.errors import ForbiddenError, UserError
from halver.learning.arrays import Flags, Floats, Rows
from halver.results.audits import findings
from halver.results.table.columns import TableColumns
from halver.store import documents, filters
from halver.store.projects import Question

MOST_ALIKE = 1000

_Text = Annotated[str, Field(max_length=500)]


class DocumentQuery(BaseModel):
    where: list[str] = Field([], description="Conditions such as `source=web` or `label=1`.")
    q: _Text = Field("", description='Words to search for, with `OR`, `-word` and `"a phrase"`.')
    sort: str = Field("", description="A column. `-` before it puts the highest first.")
    like: str = Field("", description="The documents most like the one with this id.")
    about: _Text = Field("", description="The documents most like this description.")
    ids: list[str] = Field([], description="Only the documents with these ids.")


class AuditCell(BaseModel):
    """A finished audit's documents, or those with this answer and this frozen verdict."""

    audit: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    answer: str = ""
    verdict: str = ""


@dataclass(frozen=True)
class Listing:
    rows: Rows
    keys: Floats | None = None
    """What each sorts by, lowest first. None where they are in order."""
    is_cut_short: bool = False
    """Whether a search had more matches than it ranks, or more were alike than are listed."""

    def page(self, start: int, count: int) -> list[int]:
        rows, keys, stop = self.rows, self.keys, start + count
        if keys is not None:
            rows = rows[_lowest(keys, stop)]
        return list(rows[start:stop].tolist())


def find(columns: TableColumns, query: DocumentQuery, among: Flags | None = None) -> Listing:
    session, project = columns.session, columns.project
    flags = columns.meeting(columns.parsed(query.where)) & documents.remaining(session, project)
    if among is not None:
        flags &= among
    if query.ids:
        flags &= _flags(columns, list(lookup.positions_of(session, project, query.ids).values()))
    if words := query.q.strip():
        notes = [columns[name] for name, (_, end) in columns.results.items() if end == "_note"]
        flags &= search.matching(session, project, words, notes)
    alike = _likeness(columns, query)
    if alike is not None:
        flags &= alike > 0
    if words or alike is not None:
        flags = filters.without_duplicates(flags, columns.copies)
    rows = np.flatnonzero(flags)

    is_cut_short = False
    if alike is not None:
        is_cut_short, rows = len(rows) > MOST_ALIKE, rows[_lowest(-alike[rows], MOST_ALIKE)]
    elif words and not query.sort:
        is_cut_short = len(rows) > search.MOST_RANKED
        rows = search.ranked(session, project, words, rows)
    if not query.sort:
        return Listing(rows, None, is_cut_short)
    name, is_falling = sorting(columns, query.sort)
    keys = columns[name].ranks[columns[name].codes[rows]] * (-1 if is_falling else 1)
    return Listing(rows, np.where(np.isnan(keys), np.inf, keys), is_cut_short)


def count_duplicates(columns: TableColumns, found: Listing) -> int:
    """The rows that repeat another listed one. The Overview counts each document once."""
    distinct = filters.without_duplicates(_flags(columns, found.rows), columns.copies)
    return len(found.rows) - int(distinct.sum())


def sorting(columns: TableColumns, sort: str) -> tuple[str, bool]:
    """The column, and whether its highest come first."""
    is_falling = sort.startswith("-") and sort not in columns.names
    return filters.known_column(sort[is_falling:], columns.names), is_falling


def of_question(columns: TableColumns, question: Question, cell: AuditCell) -> Flags | None:
    """The rows within its limit, and any others that have been answered. None for every row."""
    if cell.audit is not None:
        return _audited(columns, question, cell.audit, cell)
    rows = row_filters.rows_of(columns.session, question, [])
    if rows is None:
        return None
    flags = _flags(columns, rows)
    for ending in ("", "_state", "_mine") if columns.is_lead else ("_mine",):
        answered = columns.of(question, ending)
        flags |= answered.is_filled[answered.codes]
    return flags


def _audited(columns: TableColumns, question: Question, number: int, cell: AuditCell) -> Flags:
    if not columns.is_lead:
        raise ForbiddenError("Only a lead can see an audit's documents.")
    evidence = findings.evidence_of(columns.workspace, question, number)
    drawn = evidence.sample.rows
    is_kept = np.ones(len(drawn), bool)
    for written, codes in ((cell.answer, evidence.answers), (cell.verdict, evidence.codes[drawn])):
        if written:
            is_value = written in question.classes.names or written in question.classes.former
            is_kept &= codes == int(written if is_value else columns.class_of(question, written))
    return _flags(columns, evidence.snapshot.unlabelled[drawn][is_kept])


def _likeness(columns: TableColumns, query: DocumentQuery) -> Floats | None:
    about, project = query.about.strip(), columns.project
    if about and query.like:
        raise UserError("Ask for documents like another or like a description, not for both.")
    if not (about or query.like) or not project.document_count:
        return None
    corpus = columns.corpus()
    if about:
        scores = similarity.to_description(corpus, about)
    else:
        position = lookup.with_id(columns.session, project, query.like).position
        scores = similarity.to_document(corpus, position)
    missing = max(0, project.document_count - len(scores))  # those still being prepared
    return np.append(scores, np.zeros(missing))[: project.document_count]


def _lowest(keys: Floats, count: int) -> Rows:
    """Where they are, in order, with ties as they stand. A first page needs no whole sort."""
    places = np.arange(len(keys))
    if count < len(keys):
        places = np.flatnonzero(keys <= np.partition(keys, count)[count])
    return places[np.argsort(keys[places], kind="stable")][:count]


def _flags(columns: TableColumns, rows: ArrayLike) -> Flags:
    return filters.flags_at(rows, columns.project.document_count)
