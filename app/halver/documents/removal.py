"""Taking rows out of a project, and bringing them back. Their answers and ids stay."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.documents import copies, lookup, sources
from halver.errors import ConflictError, NotFoundError, UserError
from halver.formats.names import quoted
from halver.projects import projects
from halver.store import documents
from halver.store.answers import Reservation
from halver.store.audits import open_audit
from halver.store.database import Database
from halver.store.documents import RemovedRow
from halver.store.projects import Project, Question
from halver.workspace import Workspace


def named(
    database: Database, project: Project, ids: Collection[str], file_numbers: Collection[int]
) -> set[int]:
    """The positions of the rows with these ids, and of all rows of these files."""
    if not (ids or file_numbers):
        raise UserError("Choose a file or some rows first.")
    with database.read() as session:
        found = lookup.positions_of(session, project, ids)
        files = [sources.numbered(session, project, number) for number in file_numbers]
    if unknown := set(ids) - found.keys():
        raise NotFoundError(f"There is no document with the id {quoted(min(unknown))}.")
    return set(found.values()).union(*(file.rows for file in files))


def remove(workspace: Workspace, project_id: int, positions: Iterable[int]) -> int:
    """Gives how many of the rows were not removed already."""
    with projects.unchanging(workspace, project_id) as project:
        size = project.document_count
        with workspace.database.read() as session:
            before = documents.removals(session, project)
            new = sorted(set(positions) - before.keys())
            if not new:
                return 0
            if new[0] < 0 or new[-1] >= size:
                raise NotFoundError("There is no such document.")
            if len(before) + len(new) == size:
                raise UserError(
                    "That would leave no documents. Add the right file first, then remove these."
                )
            after = copies.work_out(session, project, removed=before | dict.fromkeys(new, size))
            change = copies.regroup(session, project, after)
        with workspace.database.write() as session:
            asked = lock_without_audit(session, project)
            for batch in documents.batches(new):
                rows = [{"project_id": project_id, "position": position} for position in batch]
                session.connection().execute(insert(RemovedRow).values(document_count=size), rows)
            gone = select(RemovedRow.position).filter_by(project_id=project_id)
            held = delete(Reservation).where(Reservation.question_id.in_(asked))
            session.execute(held.where(Reservation.position.in_(gone)))
            change.apply(session, project)
    return len(new)


def restore(workspace: Workspace, project_id: int, positions: Iterable[int]) -> int:
    """Gives how many of the rows were removed."""
    with projects.unchanging(workspace, project_id) as project:
        with workspace.database.read() as session:
            back = sorted(documents.removals(session, project).keys() & positions)
        with workspace.database.write() as session:
            bring_back(session, project, back)
    return len(back)


def bring_back(session: Session, project: Project, positions: Collection[int]) -> None:
    """Within the caller's transaction. They hold the project's corpus lock."""
    if not positions:
        return
    rows = delete(RemovedRow).filter_by(project_id=project.id)
    for batch in documents.batches(positions):
        session.connection().execute(rows.where(RemovedRow.position.in_(batch)))
    before, after = documents.copies(session, project), copies.work_out(session, project)
    copies.Regrouping(copies.differences(before, after), lost_labels=0).apply(session, project)


def lock_without_audit(session: Session, project: Project) -> list[int]:
    """Lock every question, and give their ids. An audit's sample must stay as it was drawn."""
    query = select(Question).filter_by(project_id=project.id).order_by(Question.id)
    asked = session.scalars(query).all()
    for question in asked:
        labels.lock(session, question)
        if open_audit(session, question):
            raise ConflictError(
                f"An audit of “{question.prompt or question.key}” is under way. "
                "Finish or cancel it first."
            )
    return [question.id for question in asked]
