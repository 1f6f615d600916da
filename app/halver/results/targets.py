"""A question's threshold and recall target."""

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.errors import UserError
from halver.learning.goals import FIND_ALL
from halver.learning.stopping.recall import DEFAULT_TARGET, DEFAULT_TRUST, TRUSTS
from halver.store.projects import Question
from halver.store.targets import Targets

FARTHEST_THRESHOLD = 3

_OF_QUESTION = select(Targets).filter_by(question_id=bindparam("question"))


class TargetSettings(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    threshold: float | None = Field(
        default=None,
        ge=-FARTHEST_THRESHOLD,
        le=FARTHEST_THRESHOLD,
        description="For `classify` with two classes: a score above it is a `1`.",
    )
    recall: float | None = Field(
        default=None, ge=0.5, le=1, description="For `find-all`: the share of matches to find."
    )
    trust: str | None = Field(
        default=None,
        description=f"For `find-all`: one of {', '.join(TRUSTS)}. "
        f"Only {DEFAULT_TRUST}, the default, has a confidence level.",
    )


def of(session: Session, question: Question) -> Targets:
    return session.scalar(_OF_QUESTION, {"question": question.id}) or Targets(
        question_id=question.id, threshold=0.0, recall=DEFAULT_TARGET, trust=DEFAULT_TRUST
    )


def threshold(session: Session, question: Question) -> float | None:
    """The one in force. None with more than two classes."""
    if not question.classes.are_two:
        return None
    return 0.0 if question.goal == FIND_ALL else of(session, question).threshold


def change(session: Session, question: Question, settings: TargetSettings) -> Targets:
    if settings.trust not in (None, *TRUSTS):
        raise UserError(f"The trust in the ranking must be one of {', '.join(TRUSTS)}.")
    if settings.threshold and (question.goal == FIND_ALL or not question.classes.are_two):
        raise UserError("Only a question that sorts everything into two classes has a threshold.")
    labels.lock(session, question)
    targets = of(session, question)
    for name, value in settings.model_dump(exclude_none=True).items():
        setattr(targets, name, value)
    session.add(targets)
    return targets
