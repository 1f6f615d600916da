"""Hiding a question. It is no longer asked, and annotators do not see it, but its answers stay."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from halver.errors import ConflictError, NotFoundError
from halver.store.answers import Reservation
from halver.store.projects import Question, lock_project


class HiddenQuestionError(NotFoundError):
    """Its page or its address is still about, but it is not asked."""

    def __init__(self) -> None:
        super().__init__("This question is no longer asked. The answers so far are kept.")


def change(session: Session, question: Question, hidden: bool) -> None:
    """`question` must be locked, and belong to this session."""
    if hidden:
        stop_asking(session, question)
    question.hidden = hidden


def stop_asking(session: Session, question: Question) -> None:
    """Refuses the last question that is asked, without which nobody could open the project."""
    # Or two leads could each take one of the last two.
    lock_project(session, question.project_id)
    others = select(Question.id).filter_by(project_id=question.project_id, deleted_at=None)
    if not session.scalar(others.filter_by(hidden=False).where(Question.id != question.id)):
        raise ConflictError(
            "This is the only question that people are asked. Add or show another one first."
        )
    session.execute(delete(Reservation).filter_by(question_id=question.id))
