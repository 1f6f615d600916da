"""The project's other questions, which are asked under the document on the labelling screen."""

from sqlalchemy.orm import Session

from halver.annotation import history, reservations
from halver.annotation.history import Entry
from halver.projects import questions
from halver.store import documents, filters
from halver.store.answers import Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question
from halver.store.review import stages


def about(
    session: Session, main: Question, user: User, document: Document, is_lead: bool
) -> list[tuple[Question, Entry]]:
    return [
        (question, history.entries(session, question, user, [document], is_lead)[0])
        for question in questions.of_project(session, main.project)
        if question.id != main.id and is_asked(session, question, user, document.position)
    ]


def is_asked(session: Session, question: Question, user: User, position: int) -> bool:
    """Whether the user has answered it, or it needs an answer that nobody else is about to give."""
    if session.get(Vote, (question.id, position, user.id)):
        return True
    if question.follows:
        copies = documents.copies(session, question.project)
        if copies.get(position, position) not in stages.asked(session, question, copies):
            return False
    covered = filters.matching(session, question.project, question.row_filter)
    held = reservations.live(session, question)
    return (
        filters.includes(covered, position)
        and not any(each.position == position and each.user_id != user.id for each in held)
        and reservations.needs_answer(session, question, position)
    )
