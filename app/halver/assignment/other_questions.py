"""The project's other questions, which are asked under the document on the labelling screen."""

from sqlalchemy.orm import Session

from halver.annotation import reservations
from halver.projects import questions
from halver.store import filters
from halver.store.answers import Vote
from halver.store.people import User
from halver.store.projects import Question


def under(session: Session, main: Question) -> list[Question]:
    """The stages of a review are read one after the other, so neither stands under the other."""
    return [
        question
        for question in questions.asked(session, main.project)
        if question.key not in (main.key, main.follows) and not question.follows
    ]


def is_asked(session: Session, question: Question, user: User, position: int) -> bool:
    """Whether the user has answered it, or it needs an answer that nobody else is about to give."""
    if session.get(Vote, (question.id, position, user.id)):
        return True
    covered = filters.matching(session, question.project, question.row_filter)
    held = reservations.live(session, question)
    return (
        filters.includes(covered, position)
        and not any(each.position == position and each.user_id != user.id for each in held)
        and reservations.needs_answer(session, question, position)
    )
