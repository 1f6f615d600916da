"""Adding, renaming and removing a question's classes, so that no answer changes its meaning."""

from collections.abc import Mapping, Sequence
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.errors import UserError
from halver.store.answers import Answer
from halver.store.classes import NO, YES, Classes
from halver.store.projects import Question
from halver.store.review import stages

MOST_CLASSES = 200

Wanted = Sequence[tuple[str | None, str]]
"""The classes in order, each as its present value, or None if it is new, and its name."""


def from_names(classes: Classes, names: Sequence[str]) -> Wanted:
    """A class is known by its name. In a list as long as before, a new name renames one."""
    by_name = {name.casefold(): value for value, name in classes}
    values = [by_name.get(name.strip().casefold()) for name in names]
    if len(names) == len(classes):
        for place, old in enumerate(classes.names):
            if values[place] is None and old not in values:
                values[place] = old
    return list(zip(values, names, strict=True))


def from_form(fields: Mapping[str, str], more: Sequence[str]) -> Wanted:
    """`fields` has the typed names by value. A cleared class's place goes to a new class."""
    new = ((None, name) for name in more)
    kept = [(value, name) if name.strip() else next(new, None) for value, name in fields.items()]
    return [*filter(None, kept), *new]


def renamed(session: Session, question: Question, wanted: Wanted) -> list[tuple[str, str]]:
    """The old and new names of the classes whose answers would be called something else."""
    before, used = question.classes.names, used_values(session, question)
    pairs = [(before[value], name.strip()) for value, name in wanted if value and value in used]
    return [(old, new) for old, new in pairs if old.casefold() != new.casefold()]


def used_values(session: Session, question: Question) -> set[str]:
    """Undone answers count too, since the log still names their class."""
    query = select(Answer.value).filter_by(question_id=question.id).distinct()
    return set(filter(None, session.scalars(query)))


def change(session: Session, question: Question, wanted: Wanted) -> None:
    names = [typed_text.free_text(name, "A class's name", 100) for _, name in wanted]
    if not all(names) or len({name.casefold() for name in names}) < len(names):
        raise UserError("Each class needs a name of its own.")
    if not 2 <= len(names) <= MOST_CLASSES:
        raise UserError(f"A question has 2 to {MOST_CLASSES} classes.")
    if len(names) > 2 and (later := stages.followers(session, question)):
        raise UserError(f"“{later[0].key}” follows this question, so it must keep a yes and a no.")

    before, used = question.classes.names, used_values(session, question)
    if removed := sorted(used.difference(value for value, _ in wanted)):
        raise UserError(
            f"“{before[removed[0]]}” has answers, so it cannot be removed. To rename it, change "
            "only its name. For other classes altogether, add a new question."
        )
    first_free = question.next_class_value or len(before)
    if len(names) == 2 or not used:
        values = list(Classes(names).names)
    else:
        new = map(str, count(first_free))
        values = [value or next(new) for value, _ in wanted]
    for (old, _), value in zip(wanted, values, strict=True):
        if old in used and old != value:
            side = {YES: "the yes", NO: "the no"}[value]
            raise UserError(
                f"Of two classes, the first is the yes and the second the no. “{before[old]}” has "
                f"answers, so it cannot become {side}. Add a new question instead."
            )
    question.class_names, question.class_values = names, values
    question.next_class_value = max(first_free, *(int(value) + 1 for value in values))
