"""Reads one of Halver's exports back into its project."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from halver.documents.sources import text_columns_of
from halver.formats.columns.choice import ColumnChoice
from halver.formats.names import listing
from halver.formats.vocabulary import EXPORT_DUPLICATE_OF, EXPORT_ID
from halver.importing.opened import OpenedFile
from halver.projects import questions
from halver.store.projects import Project

_RENAMED = "_original"


def with_project_text(
    session: Session, project: Project, columns: Sequence[str], guessed: ColumnChoice
) -> ColumnChoice:
    """In an export, the project's own text columns are surer than a guess."""
    usual = text_columns_of(session, project) if EXPORT_ID in columns else []
    fitting = (text for text in usual if {*text} <= {*columns} - {guessed.label})
    return replace(guessed, text=next(fitting, guessed.text))


def unread_labels(session: Session, project: Project, files: Sequence[OpenedFile]) -> list[str]:
    """A line for the summary, if an export has label columns that the user did not choose."""
    exports = [file for file in files if file.known and EXPORT_ID in file.table.columns]
    unread = {c for f in exports for c in f.table.columns if c != f.plan.columns.label}
    keys = [q.key for q in questions.of_project(session, project) if q.key in unread]
    advice = "To take a column's labels, add the file again and choose it as the label column."
    return [f"No labels were taken from {listing(keys)}. {advice}"] if keys else []


def stored_names(session: Session, project: Project, columns: Sequence[str]) -> dict[str, str]:
    """The user's own columns in a file, each with its name in the project."""
    if EXPORT_ID not in columns:
        return {column: column for column in columns}
    keys = [question.key for question in questions.of_project(session, project)]
    verdicts = {name for key in keys for name in questions.export_columns(key)}
    verdicts |= {key + ending for key in keys for ending in ("_final", "_reason", "_note")}
    by_person = tuple(f"{key}_by_" for key in keys)

    def may_be_added(name: str) -> bool:
        is_result = name.rstrip("_") in verdicts or name.startswith(by_person)
        return is_result or name in {EXPORT_ID, EXPORT_DUPLICATE_OF, *verdicts}

    names = {}
    for column in columns:
        name = column
        while column not in project.columns and name.endswith(_RENAMED):
            name = name.removesuffix(_RENAMED)
        if name != column and name in project.columns and may_be_added(name):
            names[column] = name
        inside = column.replace(f"{_RENAMED}.", ".", 1)  # a nested object gives up its key too
        if column not in project.columns and inside in project.columns:
            names[column] = inside
    # Only some exports add `label_score`, so a column of that name may be the user's.
    uploaded = set(project.columns) - {EXPORT_ID, *keys, *names.values()}
    return {c: names.get(c, c) for c in columns if c in {*names, *uploaded} or not may_be_added(c)}
