"""Why documents were excluded: a question's list of reasons, and each document's final one."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.annotation import labels
from halver.errors import UserError
from halver.store.answers import Answer, Kind, LabelRow, LabelState, Vote
from halver.store.classes import NO
from halver.store.projects import Question

KEYS = "1234567890abcdefhijk"
"""One for each reason, on the label page."""
MOST_REASONS = len(KEYS)


class MissingReasonError(UserError):
    """A page shows it beside the reasons, since trying again would not help."""


def cleaned(typed: Sequence[str]) -> list[str]:
    """A list of reasons, as a question stores it."""
    names = [" ".join(typed_text.free_text(name, "A reason", 100).split()) for name in typed]
    if not all(names) or len({name.casefold() for name in names}) < len(names):
        raise UserError("Each reason needs a name of its own.")
    if len(names) > MOST_REASONS:
        raise UserError(f"A question has at most {MOST_REASONS} reasons.")
    return names


def set_list(question: Question, typed: Sequence[str]) -> None:
    """A new name gets a value of its own. One that comes back has its answers again."""
    question.reasons = cleaned(typed)
    known = question.reason_names
    new = [name for name in question.reasons if name not in known.values()]
    first = max(map(int, known), default=0) + 1
    question.reason_names = known | {str(value): name for value, name in enumerate(new, first)}


def name_of(question: Question, stored: str | None) -> str | None:
    return question.reason_names.get(stored) if stored else None


def offered(question: Question) -> list[str]:
    """A reason goes with the no, which only a question with two classes has."""
    return question.reasons if question.classes.are_two else []


def is_required(question: Question) -> bool:
    return bool(question.follows and offered(question))


def checked(question: Question, value: str | None, written: str | None) -> str | None:
    """What to store for the reason of a new answer with this value. Lock the question first."""
    known = offered(question)
    listed = ", ".join(f"“{name}”" for name in known)
    if not written:
        if value == NO and is_required(question):
            raise MissingReasonError(f"Excluding needs a reason here: one of {listed}.")
        return None
    if not known:
        raise UserError("This question has no reasons. A lead can add them in Settings.")
    if value != NO:
        raise UserError(f"A reason goes only with the answer “{question.class_names[1]}”.")
    wanted = " ".join(written.split()).casefold()
    for stored, name in question.reason_names.items():
        if name in known and name.casefold() == wanted:
            return stored
    raise UserError(f"The reason must be one of {listed}.")


def final(session: Session, question: Question, copies: Mapping[int, int]) -> dict[int, str | None]:
    """Every excluded row's one reason, or None where nobody gave any. Copies share theirs."""
    if not question.classes.are_two:
        return {}
    own, values = of_labels(session, question), labels.shared_with_copies(session, question, copies)
    of_group = {copies.get(position, position): reason for position, reason in own.items()}
    return {
        position: own.get(position) or of_group.get(copies.get(position, position))
        for position, value in values.items()
        if value == NO
    }


def of_labels(
    session: Session, question: Question, positions: Collection[int] | None = None
) -> dict[int, str]:
    """The final reason of each document that was itself excluded for one.

    A lead's decision or batch names it. Otherwise it is the highest in the list of those that
    people gave, whoever answered first. One that has left the list ranks below the others.
    """
    excluded = select(LabelRow.position, Answer.reason).where(
        LabelRow.question_id == question.id,
        LabelRow.state == LabelState.SETTLED,
        LabelRow.value == NO,
        Answer.reason.is_not(None),
    )
    if positions is not None:
        excluded = excluded.where(LabelRow.position.in_(positions))
    its_vote = (Vote.question_id == LabelRow.question_id) & (Vote.position == LabelRow.position)
    voted = session.execute(excluded.join_from(LabelRow, Vote, its_vote).join(Vote.answer))
    decided = excluded.join_from(LabelRow, Answer, Answer.id == LabelRow.decision_id)
    in_batch = (Answer.question_id == LabelRow.question_id) & (Answer.position == LabelRow.position)
    in_batch &= (Answer.batch == LabelRow.batch) & (Answer.kind == Kind.BATCH)
    batched = excluded.join_from(LabelRow, Answer, in_batch)

    def rank(stored: str | None) -> tuple[int, str]:
        name = name_of(question, stored) or ""
        return [*question.reasons, name].index(name), name

    ranked = sorted(voted, key=lambda row: rank(row.reason), reverse=True)
    rows = [*ranked, *session.execute(decided), *session.execute(batched)]  # the last one counts
    return {position: name for position, stored in rows if (name := name_of(question, stored))}


def in_use(session: Session, question: Question) -> set[str]:
    """The reasons that any answer has given, including those that have left the list."""
    given = set(
        session.scalars(select(Answer.reason).filter_by(question_id=question.id).distinct())
    )
    return {name for stored, name in question.reason_names.items() if stored in given}


def rename(session: Session, question: Question, new_names: Mapping[str, str]) -> None:
    """Its answers follow. `question` must be locked, and belong to this session."""
    used = in_use(session, question)
    if unknown := [old for old in new_names if old not in {*question.reasons, *used}]:
        raise UserError(f"This question has no reason “{unknown[0]}”.")
    renamed = dict(zip(new_names, cleaned(list(new_names.values())), strict=True))
    # Two reasons that became one could never be told apart again.
    taken = {name.casefold() for name in used if name not in renamed}
    if clash := [new for old, new in renamed.items() if old in used and new.casefold() in taken]:
        raise UserError(f"“{clash[0]}” has answers of its own, so no other can take its name.")
    question.reason_names = {
        stored: renamed.get(name, name)
        for stored, name in question.reason_names.items()
        if name in used
    }
    set_list(question, [renamed.get(name, name) for name in question.reasons])
