"""A project's source files: their columns, and how many rows each brought."""

from bisect import bisect_left
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from halver.errors import NotFoundError
from halver.store import documents
from halver.store.documents import RemovedRow
from halver.store.projects import Project
from halver.store.sources import Merge, MergeState, SourceFile, of_project

_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class RepeatCounts:
    """No row counts in both."""

    copies: int
    merged: int


@dataclass(frozen=True)
class FileCounts:
    number: int
    name: str
    rows: int
    """Without the removed ones."""
    repeats: int
    """Copies and merged references."""
    blanks: int
    removed: int
    text_columns: list[str]


@dataclass(frozen=True)
class SameText:
    text_columns: list[str]
    files: dict[int, str]
    """Their names, by number."""
    columns: list[str]


def files(session: Session, project: Project) -> list[SourceFile]:
    return [file for file in of_project(session, project) if file.position < project.document_count]


def remaining_files(session: Session, project: Project) -> list[SourceFile]:
    """Those with a row that is not removed."""
    remains = documents.remaining(session, project)
    return [f for f in files(session, project) if remains[f.position : f.rows.stop].any()]


def numbered(session: Session, project: Project, number: int) -> SourceFile:
    """Files count from 1, in the order in which they were added."""
    found = files(session, project)
    if not 1 <= number <= len(found):
        raise NotFoundError("The project has no such file.")
    return found[number - 1]


def columns_of(session: Session, project: Project, file: SourceFile) -> list[str]:
    """Every row has a cell for each of its file's columns, and an update may have added more."""
    rows = documents.uploaded(session, project, file.rows[:_SAMPLE_ROWS])
    return list(dict.fromkeys(column for _, _, cells in rows for column in cells))


def remaining_columns(session: Session, project: Project) -> list[str]:
    """The project's columns, without those that only a removed file had."""
    remaining = remaining_files(session, project)
    gone = [file for file in files(session, project) if file not in remaining]
    if unused := {column for file in gone for column in columns_of(session, project, file)}:
        unused -= {column for file in remaining for column in columns_of(session, project, file)}
    for batch in documents.batches(p for file in remaining for p in file.rows) if unused else ():
        unused.difference_update(*(row[2] for row in documents.uploaded(session, project, batch)))
    return [column for column in project.columns if column not in unused]


def by_text(session: Session, project: Project) -> list[SameText]:
    """The files that remain, grouped by their text columns."""
    groups: dict[tuple[str, ...], SameText] = {}
    remaining = remaining_files(session, project)
    for number, file in enumerate(files(session, project), 1):
        if file in remaining:
            group = groups.setdefault(tuple(file.text_columns), SameText(file.text_columns, {}, []))
            group.files[number] = file.name
            own = [*file.text_columns, *columns_of(session, project, file)]
            label = file.plan["columns"].get("label") if file.plan else None
            group.columns.extend(c for c in dict.fromkeys(own) if c not in {*group.columns, label})
    return list(groups.values())


def by_file(session: Session, project: Project) -> list[FileCounts]:
    remains = documents.remaining(session, project)
    repeats = sorted(p for p in documents.copies(session, project) if remains[p])
    blanks = sorted(p for p in documents.blanks(session, project) if remains[p])
    return [
        FileCounts(
            number=number,
            name=file.name,
            rows=(rows := int(remains[file.position : file.rows.stop].sum())),
            repeats=_within(file, repeats),
            blanks=_within(file, blanks),
            removed=file.size - rows,
            text_columns=file.text_columns,
        )
        for number, file in enumerate(files(session, project), 1)
    ]


def counts(session: Session, project: Project) -> RepeatCounts:
    repeats = sum(file.repeats for file in by_file(session, project))
    gone = select(RemovedRow.position).filter_by(project_id=project.id)
    merges = select(func.count()).select_from(Merge)
    merges = merges.where(Merge.position.not_in(gone), Merge.earlier_position.not_in(gone))
    merged = session.scalar(merges.filter_by(project_id=project.id, state=MergeState.MERGED)) or 0
    return RepeatCounts(copies=repeats - merged, merged=merged)


def _within(file: SourceFile, positions: list[int]) -> int:
    return bisect_left(positions, file.position + file.size) - bisect_left(positions, file.position)


def text_columns_of(session: Session, project: Project) -> list[list[str]]:
    """Each choice of text columns among the files that remain."""
    chosen = (tuple(file.text_columns) for file in remaining_files(session, project))
    return [list(columns) for columns in dict.fromkeys(chosen) if columns]


def keeps_markup(session: Session, project: Project) -> bool:
    """Whether tags were left in most of the texts, and so must be left in new ones."""
    files = remaining_files(session, project)
    return sum(file.size if file.keeps_markup else -file.size for file in files) > 0
