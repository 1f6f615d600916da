"""The examples that a lead ticks while making a class. They are that lead's own answers."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from halver.annotation import answers
from halver.projects import class_changes
from halver.store.answers import Kind
from halver.store.people import User
from halver.store.projects import Question

MOST_EXAMPLES = 50


def give(
    session: Session, question: Question, lead: User, name: str, positions: Sequence[int]
) -> None:
    value = class_changes.called(question.classes, name)
    for position in positions:
        answers.give(session, question, lead, answers.Given(position, Kind.LABEL, value))
