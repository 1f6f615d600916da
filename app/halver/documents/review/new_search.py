"""Whether a review's later files are an update, or belong to its first search."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from halver.documents import sources
from halver.errors import UserError
from halver.projects import questions
from halver.store.answers import Reservation
from halver.store.projects import Project, Question


def earlier_files(session: Session, question: Question) -> int:
    """How many files the review's previous version had. 0 unless it is being updated."""
    files = sources.files(session, question.project)
    return sum(file.position < (question.update_position or 0) for file in files)


def begin_after(session: Session, question: Question, earlier: int) -> None:
    """Take the files after so many for a new search, or with 0 all for one. Lock it first."""
    if question.follows:
        raise UserError("An update is set on the screening, and this question follows it.")
    files = sources.files(session, question.project)
    if earlier and not 0 < earlier < len(files):
        raise UserError("An update needs a file of its own. Add the new search’s files first.")
    _begin_at(session, question, files[earlier].position if earlier else None)


def begin_with_import(session: Session, project: Project, key: str, position: int) -> list[str]:
    """Its rows start at that position. Gives a line for its summary."""
    if not 0 < position < project.document_count:
        return []
    _begin_at(
        session, questions.locked(session, questions.with_key(session, project, key)), position
    )
    return ["This is an update of the review, so only its new records are screened."]


def _begin_at(session: Session, question: Question, position: int | None) -> None:
    if position != question.update_position:
        question.update_position = position
        # An earlier record may be on someone's screen.
        session.execute(delete(Reservation).filter_by(question_id=question.id))
