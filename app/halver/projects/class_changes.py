"""Adding, renaming and ordering a question's classes, so that no answer changes its meaning."""

from collections.abc import Sequence
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.errors import ConflictError, NotFoundError, UserError
from halver.learning.goals import FIND_ALL
from halver.store.answers import Answer
from halver.store.audits import open_audit
from halver.store.classes import NO, YES, YES_AND_NO, Classes
from halver.store.projects import Question

MOST_CLASSES = 200
OTHER = "Other"

WantedClasses = Sequence[tuple[str | None, str]]
"""The classes in order, each as its present value, or None if it is new, and its name."""


def from_names(classes: Classes, names: Sequence[str]) -> WantedClasses:
    """A class is known by its name. In a list as long as before, a new name renames one."""
    values = [called(classes, name) for name in names]
    if len(names) == len(classes):
        for place, old in enumerate(classes.names):
            if values[place] is None and old not in values:
                values[place] = old
    return list(zip(values, names, strict=True))


def called(classes: Classes, name: str) -> str | None:
    """The value of today's class of this name."""
    wanted = name.strip().casefold()
    return next((value for value, known in classes if known.casefold() == wanted), None)


def require(classes: Classes, value: str | None) -> str:
    if value is None or value not in classes.names:
        raise NotFoundError("This question has no such class.")
    return value


def used_values(session: Session, question: Question) -> set[str]:
    """Undone answers count too, since the log still names their class."""
    query = select(Answer.value).filter_by(question_id=question.id).distinct()
    merged_into = (each["into"] for each in question.classes.former.values())
    return set(filter(None, [*session.scalars(query), *merged_into, *question.classes.former]))


def has_placeholders(session: Session, question: Question) -> bool:
    """Whether its Yes and No may be there only because nobody has chosen classes yet."""
    if question.class_names != YES_AND_NO or question.goal == FIND_ALL or question.follows:
        return False
    answered = select(Answer.id).filter_by(question_id=question.id).where(Answer.value.is_not(None))
    return not _followers(session, question) and not session.scalar(answered.limit(1))


def add(
    session: Session, question: Question, names: Sequence[str], keep_yes_and_no: bool = False
) -> None:
    """New classes go last, but before "Other". The first ones replace an unused Yes and No."""
    if not names:
        raise UserError("Type the new class's name.")
    if not keep_yes_and_no and has_placeholders(session, question):
        named = [name for name in names if name.strip().casefold() != OTHER.casefold()]
        if not named:
            raise UserError(f"Start with another class. “{OTHER}” is added with it.")
        change(session, question, [(None, name) for name in [*named, OTHER]])
        return
    classes = question.classes
    if known := next(filter(None, (called(classes, name) for name in names)), None):
        raise ConflictError(f"There is already a class called “{classes.names[known]}”.")
    wanted = list(classes)
    place = len(wanted) - (called(classes, OTHER) == wanted[-1][0])
    wanted[place:place] = zip(map(str, count(_first_free(question))), names, strict=False)
    change(session, question, wanted)


def rename(session: Session, question: Question, value: str, name: str) -> None:
    classes = question.classes
    change(session, question, list((classes.names | {require(classes, value): name}).items()))


def change(session: Session, question: Question, wanted: WantedClasses) -> None:
    """`question` must be locked, and belong to this session."""
    before, used = question.classes, used_values(session, question)
    if removed := sorted(used.intersection(before.names).difference(v for v, _ in wanted)):
        raise UserError(
            f"“{before.names[removed[0]]}” has answers, so it cannot just be left out. Merge or "
            "remove it instead. To rename it, change only its name."
        )
    names, old = [name for _, name in wanted], [value for value, _ in wanted]
    new = map(str, count(_first_free(question)))
    values = [value or next(new) for value in old]
    if len(names) == 2:
        moved = [(a, b) for a, b in zip(old, (YES, NO), strict=True) if a != b and {a, b} & used]
        if not moved:
            values = [YES, NO]
        elif before.are_two or set(values) == {YES, NO}:
            raise UserError(
                "Of two classes, the first is the yes and the second the no. They have answers, "
                "so they cannot change places."
            )
    elif len(names) > 2 and not used and None in old:
        values = list(Classes(names).names)
    store(session, question, dict(zip(values, names, strict=True)))


def store(session: Session, question: Question, by_value: dict[str, str]) -> None:
    """Check the classes, and make them the question's."""
    names = [_checked(name) for name in by_value.values()]
    if not all(names) or len({name.casefold() for name in names}) < len(names):
        raise UserError("Each class needs a name of its own.")
    if not 2 <= len(names) <= MOST_CLASSES:
        raise UserError(f"A question has 2 to {MOST_CLASSES} classes.")
    if list(by_value) != [YES, NO]:
        if question.goal == FIND_ALL:
            raise UserError("Finding every match needs a question with two classes.")
        if question.classes.are_two and (keys := _followers(session, question)):
            raise UserError(f"“{keys[0]}” follows this question, so it keeps its yes and no.")
    if by_value.keys() != question.classes.names.keys() and open_audit(session, question):
        raise ConflictError(
            "An audit is checking the classes as they are. Finish or cancel it first: its answers "
            "stay as labels."
        )
    question.next_class_value = max(_first_free(question), *(int(value) + 1 for value in by_value))
    question.class_names, question.class_values = names, list(by_value)


def _checked(name: str) -> str:
    return typed_text.free_text(name, "A class's name", 100)


def _first_free(question: Question) -> int:
    return question.next_class_value or len(question.class_names)


def _followers(session: Session, question: Question) -> Sequence[str]:
    """Deleted ones count too, since they can come back."""
    query = select(Question.key).filter_by(project_id=question.project_id, follows=question.key)
    return session.scalars(query).all()
