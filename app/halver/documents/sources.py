"""How many rows each file brought, and how many of them nobody has to read."""

from bisect import bisect_left
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from halver.store import documents
from halver.store.projects import Project
from halver.store.sources import Merge, MergeState, SourceFile


@dataclass(frozen=True)
class SourceCounts:
    """No row is in more than one of `copies`, `merged` and `blanks`."""

    per_file: list[tuple[str, int]]
    copies: int
    merged: int
    blanks: int


@dataclass(frozen=True)
class FileCounts:
    name: str
    rows: int
    repeats: int
    """Copies and merged references."""
    blanks: int


def files(session: Session, project: Project) -> list[SourceFile]:
    query = select(SourceFile).filter_by(project_id=project.id).order_by(SourceFile.position)
    return list(session.scalars(query.where(SourceFile.position < project.document_count)))


def by_file(session: Session, project: Project) -> list[FileCounts]:
    repeats = sorted(documents.copies(session, project))
    blanks = sorted(documents.blanks(session, project))
    return [
        FileCounts(file.name, file.size, _within(file, repeats), _within(file, blanks))
        for file in files(session, project)
    ]


def counts(session: Session, project: Project) -> SourceCounts:
    found = by_file(session, project)
    merges = select(func.count()).select_from(Merge)
    merged = session.scalar(merges.filter_by(project_id=project.id, state=MergeState.MERGED)) or 0
    return SourceCounts(
        per_file=[(file.name, file.rows) for file in found],
        copies=sum(file.repeats for file in found) - merged,
        merged=merged,
        blanks=sum(file.blanks for file in found),
    )


def _within(file: SourceFile, positions: list[int]) -> int:
    return bisect_left(positions, file.position + file.size) - bisect_left(positions, file.position)
