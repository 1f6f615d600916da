"""Tells the files that are new to a project from those that it has, or had and removed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.documents import sources
from halver.formats.readers import open_table
from halver.importing.first_pass import fingerprint
from halver.importing.opened import OpenedFile, naming
from halver.importing.plan import FilePlan
from halver.importing.updating import known_rows
from halver.store import documents
from halver.store.documents import Document
from halver.store.projects import Project
from halver.store.sources import SourceFile
from halver.workspace import Workspace


class SortedFiles(NamedTuple):
    changing: list[OpenedFile]
    """They may add or change something."""
    returning: list[int]
    """The rows of removed files that came again."""
    messages: list[str]
    """A sentence on each file that is not among the changing ones."""


def sort(read: Callable[[], Session], project: Project, given: Sequence[OpenedFile]) -> SortedFiles:
    found, seen = SortedFiles([], [], []), set()
    for file in given:
        with read() as session:
            present, removed = _same_files(session, project, file)
        is_repeated, name = file.content_hash in seen, file.plan.name
        if removed and not is_repeated:
            found.returning.extend(removed.rows)
            found.messages.append(
                f"“{name}” had been removed, and is back with its answers. Rows: {removed.size:,}."
            )
        else:
            if not present or file.plan.columns.label:
                with naming(name, len(given)):
                    file = known_rows.match(read, project, replace(file, adds_rows=not present))
            if is_repeated or (present and not file.known):
                found.messages.append(
                    f"The project has “{name}” already. Nothing was added from it."
                )
                continue
            found.changing.append(file)
        seen.add(file.content_hash)
    return found


def warning(workspace: Workspace, path: Path, project: Project, plan: FilePlan) -> str:
    """For the preview, where a file would add no new document."""
    file = OpenedFile(path, plan, open_table(path, plan.name, plan.options))
    with workspace.database.read() as session:
        if _same_files(session, project, file)[0]:
            return (
                "The project has this file already, so it would add nothing. "
                "Its text columns and its removed rows can be changed on the Data page."
            )
        if any(each.content_hash == file.content_hash for each in sources.files(session, project)):
            return (
                "This file was removed. Read with the same columns as then, it comes back with "
                "its answers. Otherwise its rows are added as new."
            )
        remains = documents.remaining(session, project)
        query = select(Document.position, Document.fingerprint).filter_by(project_id=project.id)
        rows = session.connection().execute(query.where(Document.position < len(remains)))
        stored = {hashed for position, hashed in rows if hashed and remains[position]}
    for row in file.table.rows():
        text = file.text_of(row)
        if text and fingerprint(row.cells, text, plan.columns.text) not in stored:
            return ""
    return "The project has every text in this file already, so it would add nothing to read."


def _same_files(
    session: Session, project: Project, file: OpenedFile
) -> tuple[bool, SourceFile | None]:
    """Whether the project has the file, and if not, the removed one that was read in this way."""
    if any(f.content_hash == file.content_hash for f in sources.remaining_files(session, project)):
        return True, None
    for source in sources.files(session, project):
        if source.content_hash == file.content_hash and source.plan:
            then = FilePlan.model_validate(source.plan)
            if _reading(then) == _reading(file.plan):
                return False, source
    return False, None


def _reading(plan: FilePlan) -> object:
    return plan.columns, replace(plan.options, markup=None), plan.options.keeps_markup
