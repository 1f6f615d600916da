"""What a page sends when a person answers."""

from typing import Annotated

from fastapi import Form
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from halver.annotation import answers, labels, reasons
from halver.annotation.answers import StaleAnswerError
from halver.assignment import other_questions
from halver.store.answers import Kind
from halver.store.classes import NO
from halver.store.people import User
from halver.store.projects import Question
from halver.web.stale_forms import digest


def kind_and_value(answer: str) -> tuple[Kind, str | None]:
    """A page names an answer by a class's value, or as "skip" or "unsure"."""
    return (Kind(answer), None) if answer in (Kind.SKIP, Kind.UNSURE) else (Kind.LABEL, answer)


def check_classes(question: Question, shown: str) -> None:
    """Call it while the question is locked."""
    if shown and shown != digest(question.classes.names):
        raise StaleAnswerError("The classes have just changed, so please answer again.")


def check_reason(question: Question, chosen: str | None) -> None:
    if chosen and chosen not in reasons.offered(question):
        raise StaleAnswerError("The reasons have just changed, so please answer again.")


class _AnswerForm(BaseModel):
    position: int = Field(ge=0, lt=2**31)
    """The document that was on the screen. The server never assumes it."""
    seen: int
    classes: str = ""
    answer: str = ""
    reason: str | None = None
    """Its button sends no `answer`, since a reason means no."""
    note: str = ""
    why: bool = False

    def store(
        self, session: Session, question: Question, user: User, is_under_another: bool = False
    ) -> None:
        revision = labels.lock(session, question)
        kind, value = kind_and_value(NO if self.reason else self.answer)
        if value is not None:
            check_classes(question, self.classes)
        check_reason(question, self.reason)
        if is_under_another and not other_questions.is_asked(
            session, question, user, self.position
        ):
            raise StaleAnswerError("Someone else has just taken this one, so it needs no answer.")
        given = answers.Given(self.position, kind, value, self.seen, self.note, self.reason)
        try:
            answers.store(session, question, user, given, revision)
        except reasons.MissingReasonError as error:
            raise StaleAnswerError(str(error)) from error


AnswerForm = Annotated[_AnswerForm, Form()]
