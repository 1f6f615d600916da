"""Merging and removing a class, and reversing that. Lock the question first."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.errors import ConflictError, NotFoundError, UserError
from halver.projects import class_changes
from halver.store.answers import Answer
from halver.store.classes import NO, YES, Classes, FormerClass
from halver.store.projects import Question


def merge(session: Session, question: Question, value: str | None, into: str | None) -> None:
    """The class's answers count as the other's from now on."""
    if class_changes.require(question.classes, into) == value:
        raise UserError("Choose another class to merge it into.")
    _retire(session, question, value, into)


def remove(session: Session, question: Question, value: str | None) -> None:
    """The class's answers no longer count, so its documents are asked again."""
    _retire(session, question, value, None)


def restore(session: Session, question: Question, value: str | None) -> None:
    """Its answers count as they were given, unless the same person has answered again since."""
    before = question.classes
    if value is None or value not in before.former:
        raise NotFoundError("This question has no such merged or removed class.")
    former, listed = before.former[value], list(before)
    if class_changes.called(before, former["name"]):
        raise ConflictError(f"Another class is now called “{former['name']}”. Rename that first.")
    listed.insert(former["place"], (value, former["name"]))
    class_changes.store(session, question, dict(listed))
    question.former_classes = [each for each in before.former.values() if each is not former]
    _recount(session, question, before)


def formerly_called(classes: Classes, name: str) -> str | None:
    """The value of the class of this name that went last."""
    wanted, latest_first = name.strip().casefold(), reversed(classes.former.values())
    return next((each["value"] for each in latest_first if each["name"].casefold() == wanted), None)


def _retire(session: Session, question: Question, value: str | None, into: str | None) -> None:
    before = question.classes
    value = class_changes.require(before, value)
    if len(before) == 2:
        raise UserError("A question needs two classes. Add another first, or rename this one.")
    left = {kept: name for kept, name in before if kept != value}
    if set(left) == {YES, NO}:
        left = {YES: left[YES], NO: left[NO]}
    if value not in class_changes.used_values(session, question):
        class_changes.change(session, question, list(left.items()))
        return
    class_changes.store(session, question, left)
    place = list(before.names).index(value)
    former = FormerClass(value=value, name=before.names[value], into=into, place=place)
    question.former_classes = [*before.former.values(), former]
    _recount(session, question, before)


def _recount(session: Session, question: Question, before: Classes) -> None:
    revision, after = labels.lock(session, question), question.classes
    changed = [
        v for v in {*before.former, *after.former} if before.counts_as(v) != after.counts_as(v)
    ]
    answered = select(Answer.position).filter_by(question_id=question.id).distinct()
    positions = session.scalars(answered.where(Answer.value.in_(changed))).all()
    labels.settle(session, question, revision, positions)
