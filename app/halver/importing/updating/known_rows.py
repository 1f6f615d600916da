"""Finds the rows of a file that the project has already, and what the file changes in them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.documents import sources
from halver.documents.sources import text_columns_of
from halver.errors import UserError
from halver.formats.columns.text import shown_text
from halver.formats.json_files.nesting import nested
from halver.formats.names import quoted
from halver.formats.table import Cell, Row
from halver.formats.vocabulary import EXPORT_ID
from halver.importing.first_pass import own_id
from halver.importing.opened import KnownRow, OpenedFile
from halver.importing.plan import KnownIds
from halver.importing.updating import own_exports
from halver.importing.updating.spreadsheet_changes import is_unedited
from halver.store import documents
from halver.store.documents import Document
from halver.store.projects import Project

_BATCH = 500
_ALIKE = 0.7
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")
_SAME, _EDITED, _OTHER = "same", "edited", "other"


def match(read: Callable[[], Session], project: Project, file: OpenedFile) -> OpenedFile:
    """The file with its `known` rows marked.

    An id alone proves nothing, since two projects may both number their rows from 1.
    """
    choice, rule = file.plan.columns, file.plan.known_ids
    is_export = choice.id == EXPORT_ID
    if rule is KnownIds.ADD or not (rule or is_export):
        return file
    if choice.id is None:
        raise UserError("Name the id column, so that Halver can find the rows to update.")
    with read() as session:
        names = own_exports.stored_names(session, project, file.table.columns)
        text_choices = [*text_columns_of(session, project), choice.text]
        stored = sources.files(session, project)
    changeable, notes = names, file.table.notes
    if is_export and file.table.format == "ris":  # its tags cannot be turned back into the columns
        changeable, notes = {}, [*notes, "From a RIS export, only labels are updated."]

    kinds: Counter[str] = Counter()
    known: dict[int, KnownRow] = {}
    firsts: dict[str, str] = {}
    for index, (row, document) in enumerate(_with_documents(read, project, file)):
        if document is None:
            continue
        old, given = document.cells, {new: row.cells[name] for name, new in changeable.items()}
        if whole := {name: place for name, place in (row.nesting or {}).items() if old.get(name)}:
            given = nested(given, whole)  # as the first release stored them
        # A key that a JSON record lacks removes nothing, and an empty cell does.
        changed: dict[str, Cell] = {
            c: v for c, v in given.items() if v is not None and not is_unedited(old.get(c), v)
        }
        keeps_markup = next(f.keeps_markup for f in stored if document.position in f.rows)
        columns = _text_columns(document, text_choices, keeps_markup)
        has_text = bool(given.keys() & columns)
        text = (
            shown_text(old | changed, columns, keeps_markup)
            if has_text
            else shown_text(row.cells, choice.text, keeps_markup)
        )
        kinds[kind := _likeness(document.text, text)] += 1
        if kind not in firsts:
            firsts[kind] = f"Line {row.line} has the id {quoted(document.halver_id)}"
        known[index] = KnownRow(document.position, changed, columns, keeps_markup)

    if rule is not KnownIds.OVERWRITE and (kinds[_OTHER] or kinds[_EDITED] > kinds[_SAME]):
        has_own_columns = is_export and file.table.columns[0] != EXPORT_ID
        if has_own_columns and not kinds[_SAME] and kinds[_OTHER] > kinds[_EDITED]:
            note = "The project has other texts under the same ids, so nothing was updated."
            return replace(file, table=replace(file.table, notes=[*file.table.notes, note]))
        raise UserError(
            f"{firsts.get(_OTHER) or firsts[_EDITED]} of one of the project's documents, but not "
            "its text. If they are the same documents, choose to update them by id alone "
            "(--known-ids overwrite). If not, choose to add the rows as new (--known-ids add)."
        )
    if not known:
        return file
    return replace(file, table=replace(file.table, notes=notes), known=known, renamed=names)


def _with_documents(
    read: Callable[[], Session], project: Project, file: OpenedFile
) -> Iterator[tuple[Row, Document | None]]:
    """Each row, with the document that has its id."""
    choice, rows = file.plan.columns, file.table.rows()
    stored = select(Document).filter_by(project_id=project.id)
    with read() as session:  # a spreadsheet saves the id 007 as 7
        padded = stored.with_only_columns(Document.halver_id).where(Document.halver_id.like("0%"))
        with_zeros = {each.lstrip("0"): each for each in session.scalars(padded) if each.isdigit()}
    if file.plan.known_ids is KnownIds.OVERWRITE:  # no text would show a wrong match
        with_zeros = {}
    while batch := list(islice(rows, _BATCH)):
        ids = [own_id(row, choice) or "" for row in batch]
        with read() as session:
            found = documents.with_ids(
                session, project, {*ids, *(with_zeros.get(i, i) for i in ids)}
            )
        for row, given in zip(batch, ids, strict=True):
            document = found.get(given) or found.get(with_zeros.get(given, ""))
            if document is None and _ROUNDED_ID.fullmatch(given):
                raise UserError(
                    f"Line {row.line} has the id {quoted(given)}, which a spreadsheet has rounded. "
                    "Make your corrections in the Excel export, which keeps ids as text."
                )
            yield row, document


def _text_columns(
    document: Document, choices: Sequence[list[str]], keeps_markup: bool
) -> list[str]:
    """The columns that the document's text was taken from."""
    cells: dict[str, Cell] = document.cells
    fitting = (
        c
        for c in choices
        if cells.keys() >= {*c} and shown_text(cells, c, keeps_markup) == document.text
    )
    return next(fitting, [])


def _likeness(stored: str, given: str) -> str:
    if is_unedited(stored, given):
        return _SAME
    if given and stored in given:  # as where a missing abstract was filled in
        return _EDITED
    one, other = ({t[n : n + 3] for n in range(min(len(t), 1_000))} for t in (stored, given))
    return _EDITED if 2 * len(one & other) >= _ALIKE * (len(one) + len(other)) else _OTHER
