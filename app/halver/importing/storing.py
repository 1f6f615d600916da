"""The second reading of the files. Rows are stored unpublished, then published at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from halver import exact_json
from halver.documents import copies, search
from halver.errors import UserError
from halver.formats.workbook.values import formats_of
from halver.importing.first_pass import FirstPass, fingerprint, own_id
from halver.importing.opened import OpenedFile
from halver.store import documents, search_index
from halver.store.base import random_name
from halver.store.database import Database
from halver.store.documents import Document
from halver.store.projects import Project
from halver.store.sources import SourceFile

# Short transactions, since on SQLite an answer waits for each one.
BATCH_ROWS = 400
_BATCH_CHARACTERS = 150_000
_SHORTER_WHEN_CONTESTED = 8
_CHANGED = "The file changed while it was being read."
_SIZED = str, bytes

Values = dict[str, Any]


def store_rows(
    database: Database,
    project: Project,
    files: Sequence[OpenedFile],
    found: FirstPass,
    report: Callable[[Session, float], None],
) -> None:
    stored = reported = 0
    for batch in in_batches(_documents(project, files, found), database):
        terms = [search.index_terms(document["text"]) for document in batch]
        stored += len(batch)
        with database.write_bulk() as session:
            documents.add(session, batch)
            search_index.add(session, project.id, batch[0]["position"], terms)
            if (percent := 100 * stored // found.size) > reported:
                report(session, percent / 100)
                reported = percent


def mark_copies(database: Database, project: Project) -> dict[int, int]:
    """Mark the unpublished rows that are copies. Gives each with its original."""
    with database.read() as session:
        found = copies.work_out(session, project)
    new = {copy: original for copy, original in found.items() if copy >= project.document_count}
    for batch in documents.batches(new):
        with database.write_bulk() as session:
            documents.set_originals(session, project, {copy: new[copy] for copy in batch})
    return new


def publish(
    session: Session, project_id: int, files: Sequence[OpenedFile], found: FirstPass
) -> Project:
    project = session.get_one(Project, project_id)
    for file, size in zip(files, found.sizes, strict=True):
        if not size:
            continue
        source = SourceFile(project_id=project.id, position=project.document_count, size=size)
        source.name, source.content_hash = file.plan.name, file.content_hash
        source.plan = file.plan.model_dump(exclude={"date_orders"})
        source.date_orders = {c.casefold(): order for c, order in file.plan.date_orders.items()}
        source.keeps_markup = file.plan.options.keeps_markup
        session.add(source)
        project.document_count += size
        project.columns = list(dict.fromkeys([*project.columns, *file.stored_columns]))
        project.corpus_version = random_name()
    return project


def discard_unpublished(database: Database, project: Project) -> None:
    """Remove what an unfinished import left, last rows first."""
    last = select(func.max(Document.position)).filter_by(project_id=project.id)
    while True:
        with database.write_bulk() as session:
            stop = session.scalar(last)
            if stop is None or stop < project.document_count:
                return
            start = max(project.document_count, stop - BATCH_ROWS // _shorter(database))
            search_index.remove(session, project.id, start, stop + 1)
            session.execute(
                delete(Document).filter_by(project_id=project.id).where(Document.position >= start)
            )


def in_batches(rows: Iterable[Values], database: Database | None = None) -> Iterator[list[Values]]:
    """As many table rows as one short transaction can take."""
    batch: list[Values] = []
    characters, shorter = 0, _shorter(database)
    for row in rows:
        batch.append(row)
        characters += _characters(row) // 2  # a document holds its text twice
        if len(batch) * shorter >= BATCH_ROWS or characters * shorter >= _BATCH_CHARACTERS:
            yield batch
            batch, characters, shorter = [], 0, _shorter(database)
    if batch:
        yield batch


def _shorter(database: Database | None) -> int:
    return _SHORTER_WHEN_CONTESTED if database and database.is_contested else 1


def _characters(row: Values) -> int:
    found = 0
    for value in row.values():
        if isinstance(value, _SIZED):
            found += len(value)
        elif isinstance(value, dict):
            found += _characters(value)
    return found


def _documents(project: Project, files: Sequence[OpenedFile], found: FirstPass) -> Iterator[Values]:
    index = 0
    for file, size in zip(files, found.sizes, strict=True):
        choice, end = file.plan.columns, index + size
        for row in file.new_rows() if size else ():
            if index == end:
                raise UserError(_CHANGED)
            position, text = found.first_position + index, file.text_of(row)
            halver_id = own_id(row, choice) if found.keeps_id[index] else None
            formats = formats_of(cells := file.stored_cells(row))
            yield {
                "project_id": project.id,
                "position": position,
                "halver_id": halver_id or found.made_id(position),
                "fingerprint": fingerprint(row.cells, text, choice.text),
                "text": text,
                "cells": exact_json.dumps(cells),
                "number_formats": exact_json.dumps(formats) if formats else None,
                "nesting": exact_json.dumps(row.nesting) if row.nesting else None,
            }
            index += 1
        if index != end:
            raise UserError(_CHANGED)
