"""Making a question follow another, as the full-text stage follows the screening."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.errors import ConflictError, UserError
from halver.store.audits import open_audit
from halver.store.projects import Question, lock_project


def choices(question: Question, all_questions: list[Question]) -> list[Question]:
    """Those with a yes and a no, and that do not lead back to this one."""
    follows = {each.key: each.follows for each in all_questions}

    def leads_back(key: str | None) -> bool:
        return key is not None and (key == question.key or leads_back(follows.get(key)))

    return [each for each in all_questions if each.classes.are_two and not leads_back(each.key)]


def stages(question: Question, all_questions: list[Question]) -> list[Question]:
    """The question, and those that it follows or that follow it, however indirectly."""
    follows = {each.key: each.follows for each in all_questions}

    def first(key: str) -> str:
        return first(earlier) if (earlier := follows.get(key)) else key

    return [each for each in all_questions if first(each.key) == first(question.key)]


def change(session: Session, question: Question, key: str) -> None:
    """An empty key means none. Answers stay. Lock the question first."""
    if key:
        # Or two leads could each close half of a circle.
        lock_project(session, question.project_id)
        session.flush()
        query = select(Question).filter_by(project_id=question.project_id, deleted_at=None)
        found = list(session.scalars(query.execution_options(populate_existing=True)))
        earlier = next((each for each in found if each.key == key), None)
        if earlier is None:
            raise UserError(f"This project has no question “{key}” to follow.")
        if not earlier.classes.are_two:
            raise UserError("A question can only follow one that has a yes and a no.")
        if earlier not in choices(question, found):
            raise UserError("A question cannot follow itself, or one that follows it.")
        if open_audit(session, question):
            raise ConflictError("Finish or cancel this question’s audit first.")
    question.follows = key or None
