"""Stores the cells that files change in documents that the project has."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from halver.documents import copies, search
from halver.formats.columns.text import shown_text
from halver.formats.names import listing
from halver.formats.workbook.values import updated_formats
from halver.importing.first_pass import fingerprint
from halver.importing.opened import OpenedFile
from halver.store import documents, search_index
from halver.store.base import now, random_name
from halver.store.documents import Document
from halver.store.projects import Project


def store(session: Session, project: Project, files: Sequence[OpenedFile]) -> list[str]:
    """Gives the summary's lines on the changes."""
    changed = {row.position: row for file in files for row in file.known.values() if row.cells}
    if not changed:
        return []
    texts: list[dict[str, Any]] = []
    for batch in documents.batches(sorted(changed)):
        formats, rows = documents.number_formats(session, project, batch), []
        for position, _, old in documents.uploaded(session, project, batch):
            key, row = {"project_id": project.id, "position": position}, changed[position]
            cells, kept = old | row.cells, updated_formats(formats.get(position, {}), row.cells)
            rows.append(key | {"cells": cells, "number_formats": kept or None})
            text = shown_text(cells, row.text_columns, row.keeps_markup)
            if text != shown_text(old, row.text_columns, row.keeps_markup):
                hashed = fingerprint(cells, text, row.text_columns)
                texts.append(key | {"text": text, "fingerprint": hashed})
                search_index.remove(session, project.id, position, position + 1)
                search_index.add(session, project.id, position, [search.index_terms(text)])
        session.execute(update(Document), rows)
    columns = list(dict.fromkeys(column for row in changed.values() for column in row.cells))
    project.columns = list(dict.fromkeys([*project.columns, *columns]))
    project.cells_revision += 1
    project.copies_revision += 1

    lines = [f"Rows with changed cells: {len(changed):,}, in {listing(columns, 10)}."]
    if texts:
        session.execute(update(Document), texts)
        project.corpus_version, project.texts_changed_at = random_name(), now()
        lines.append(f"Texts changed: {len(texts):,}. Their answers are kept.")
    if texts or copies.compared_columns(project).intersection(columns):
        regrouping = copies.regroup(session, project, copies.work_out(session, project))
        regrouping.apply(session, project)
        if regrouping.lost_labels:
            lines.append(f"Rows that no longer share a copy's label: {regrouping.lost_labels:,}.")
    return lines
