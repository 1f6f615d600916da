"""The rules by which the answers on one document become its label."""

from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.store.answers import OPINIONS, Answer, Kind, Label, LabelState


def resolve(
    session: Session, standing: Sequence[Answer], needed: int, leads: Collection[int]
) -> tuple[LabelState, str | None]:
    """`standing` holds the opinions, decisions and imported labels, oldest first."""
    opinions = [each for each in standing if each.user_id is not None and each.kind in OPINIONS]
    decision = next((each for each in reversed(standing) if each.kind is Kind.DECISION), None)
    if decision and not any(_takes_back(session, opinion, decision) for opinion in opinions):
        return LabelState.SETTLED, decision.value

    values = {opinion.value for opinion in opinions}
    imported = next((each.value for each in reversed(standing) if each.user_id is None), None)
    # Only a lead can correct a label from a file. Anyone else just disagrees with it.
    is_corrected = any(opinion.user_id in leads for opinion in opinions)
    if imported is not None and not (is_corrected or _was_corrected(session, opinions, imported)):
        values.add(imported)
    if not values:
        return LabelState.OPEN, None
    if None in values or len(values) > 1:
        return LabelState.DISPUTED, None
    is_enough = len(opinions) >= needed or imported in values
    return (LabelState.SETTLED if is_enough else LabelState.WAITING), values.pop()


def _was_corrected(session: Session, opinions: Sequence[Answer], imported: str) -> bool:
    """Whether the correction of someone who is no longer a lead still stands.

    Answers do not record roles, and an archive has no members. But a label that differs from the
    file's was set by a lead, so it stands as long as nobody who chose it has taken that back.
    """
    if not opinions:
        return False
    where = {"question_id": opinions[0].question_id, "position": opinions[0].position}
    label = session.get(Label, where)
    if label is None or label.value in (None, imported):
        return False
    ever = select(Answer.user_id).filter_by(**where, kind=Kind.LABEL, value=label.value)
    still = {opinion.user_id for opinion in opinions if opinion.value == label.value}
    return bool(still) and still == set(session.scalars(ever))


def _takes_back(session: Session, opinion: Answer, decision: Answer) -> bool:
    """Whether the lead who decided has since changed their mind, and not only a note."""
    if opinion.user_id != decision.user_id or opinion.value == decision.value:
        return False
    while opinion.replaces and (earlier := session.get_one(Answer, opinion.replaces)):
        if (earlier.kind, earlier.value) != (opinion.kind, opinion.value):
            break
        opinion = earlier
    return opinion.id > decision.id
