"""Why documents were excluded: a question's list of reasons, and each document's final one."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import case, func, select, update
from sqlalchemy.orm import Session

from halver import typed_text
from halver.annotation import labels
from halver.errors import UserError
from halver.store.answers import Answer, LabelRow, LabelState, Vote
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


def offered(question: Question) -> list[str]:
    """A reason goes with the no, which only a question with two classes has."""
    return question.reasons if question.classes.are_two else []


def is_required(question: Question) -> bool:
    return bool(question.follows and offered(question))


def checked(question: Question, value: str | None, written: str | None) -> str | None:
    """The reason to store with a new answer of this value. Lock the question first."""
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
    if reason := next((name for name in known if name.casefold() == wanted), None):
        return reason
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

    A lead's decision names it. Otherwise it is the highest in the list of those that people gave,
    whoever answered first. One that has left the list ranks below the others.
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
    ranks: dict[str | None, int] = {name: rank for rank, name in enumerate(question.reasons)}
    ranked = sorted(voted, key=lambda row: (ranks.get(row[1], len(ranks)), row[1]), reverse=True)
    return {position: reason for position, reason in [*ranked, *session.execute(decided)] if reason}


def in_use(session: Session, question: Question) -> dict[str, int]:
    """How many documents have had each reason, including those that have left the list."""
    query = select(Answer.reason, func.count(Answer.position.distinct()))
    query = query.filter_by(question_id=question.id).where(Answer.reason.is_not(None))
    rows = session.execute(query.group_by(Answer.reason))
    return {reason: count for reason, count in rows if reason}


def rename(session: Session, question: Question, new_names: Mapping[str, str]) -> None:
    """In the list and on every answer. `question` must be locked, and belong to this session."""
    used = in_use(session, question)
    if unknown := [old for old in new_names if old not in {*question.reasons, *used}]:
        raise UserError(f"This question has no reason “{unknown[0]}”.")
    renamed = dict(zip(new_names, cleaned(list(new_names.values())), strict=True))
    # Two reasons that became one could never be told apart again.
    taken = {name.casefold() for name in used if name not in renamed}
    if clash := [new for old, new in renamed.items() if old in used and new.casefold() in taken]:
        raise UserError(f"“{clash[0]}” has answers of its own, so no other can take its name.")
    question.reasons = cleaned([renamed.get(name, name) for name in question.reasons])
    if renamed:
        given = update(Answer).filter_by(question_id=question.id).where(Answer.reason.in_(renamed))
        session.execute(given.values(reason=case(renamed, value=Answer.reason)))
