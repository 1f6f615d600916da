"""Deleting a question, which can be undone, and purging it, which cannot."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, aliased

from halver.errors import ConflictError, NotFoundError
from halver.projects import hiding, questions
from halver.store.answers import Answer, Kind
from halver.store.audits import open_audit
from halver.store.base import now
from halver.store.projects import Project, Question


def answer_count(session: Session, question: Question) -> int:
    """Everything that people or files have said, with corrections, but not skipped or undone."""
    undo = aliased(Answer)
    undone = select(undo).filter_by(question_id=question.id, position=Answer.position)
    # An audit sets a batch's labels aside by an undo of another origin, and may put them back.
    undone = undone.filter_by(kind=Kind.UNDO, replaces=Answer.id, origin=Answer.origin)
    query = select(func.count()).select_from(Answer).filter_by(question_id=question.id)
    query = query.where(Answer.kind.not_in([Kind.UNDO, Kind.SKIP]), ~undone.exists())
    return session.scalar(query) or 0


def deleted_of(session: Session, project: Project) -> list[Question]:
    return [q for q in questions.of_project(session, project, with_deleted=True) if q.deleted_at]


def require_deleted(session: Session, project: Project, key: str) -> Question:
    for question in deleted_of(session, project):
        if question.key == key:
            return questions.locked(session, question)
    raise NotFoundError("This project has no such deleted question.")


def delete_question(session: Session, question: Question) -> None:
    question = questions.locked(session, question)
    hiding.stop_asking(session, question)
    if open_audit(session, question):
        raise ConflictError("Finish or cancel this question's audit first.")
    for other in questions.of_project(session, question.project):
        if other.follows == question.key:
            raise ConflictError(
                f"“{other.key}” follows this question. "
                "Change or delete that one first, or just hide this one."
            )
    question.deleted_at = now()


def bring_back(session: Session, project: Project, key: str) -> None:
    question = require_deleted(session, project, key)
    for other in deleted_of(session, project):
        if question.follows == other.key:
            raise ConflictError(f"It follows “{other.key}”, so bring that one back first.")
    question.deleted_at = None


def purge(session: Session, project: Project, key: str) -> None:
    question = require_deleted(session, project, key)
    for other in deleted_of(session, project):
        if other.follows == key:
            raise ConflictError(f"“{other.key}” follows it, so purge that one first.")
    if question.deleted_at is None:  # another lead was quicker
        raise ConflictError("Only a deleted question can be purged: delete it first.")
    session.execute(delete(Question).filter_by(id=question.id))
