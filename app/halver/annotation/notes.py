"""What people have noted with their answers."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.store.answers import Answer, Vote
from halver.store.people import User
from halver.store.projects import Question


def current(session: Session, question: Question, only_of: User | None = None) -> dict[int, str]:
    """By position. Several people's notes each start a line, oldest first."""
    query = select(Vote.position, Answer.note).where(Vote.question_id == question.id)
    query = query.join(Vote.answer).where(Answer.note != "")
    query = query.where(Vote.user_id == only_of.id) if only_of else query
    notes: dict[int, str] = {}
    for position, note in session.execute(query.order_by(Answer.id)):
        add(notes, position, note)
    return notes


def add(notes: dict[int, str], position: int, note: str) -> None:
    notes[position] = f"{notes[position]}\n{note}" if position in notes else note
