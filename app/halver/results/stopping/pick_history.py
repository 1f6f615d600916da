"""The conditions under which each of a question's documents was picked."""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt
from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from halver.learning.arrays import Rows
from halver.learning.goals import FIND_ALL
from halver.learning.strategies import STRATEGIES
from halver.store import direct
from halver.store.projects import Question
from halver.store.targets import PickPeriod

_ALL = select(PickPeriod.revision, PickPeriod.conditions).filter_by(
    question_id=bindparam("question")
)
_LATEST = _ALL.order_by(PickPeriod.revision.desc()).limit(1)
_ADD = insert(PickPeriod)


class PickConditions(BaseModel):
    """A field that is None was not recorded, as in data of the first release."""

    model_config = ConfigDict(frozen=True)

    goal: str
    class_count: int
    is_named_pair: bool = False
    """Two classes that are no yes and no, and are picked for as many are."""
    document_count: NonNegativeInt
    row_filter: list[dict[str, str]]
    follows: str | None = None
    update_position: NonNegativeInt | None = None
    merged_away: list[NonNegativeInt] = []
    """For `find-all`: references that could not be picked, since they were merged into another."""
    removed: list[tuple[NonNegativeInt, NonNegativeInt]] = []
    """The start and the stop of each run of removed rows."""
    strategy: str | None = None
    had_model: bool | None = None
    embedding_model: str | None = None
    hint_column: str | None = None
    recall: Annotated[float, Field(ge=0.5, le=1)] | None = None
    trust: str | None = None

    @property
    def has_many_classes(self) -> bool:
        return self.class_count > 2 or self.is_named_pair

    @property
    def task(self) -> object:
        """A model that has settled on one task need not have settled on another."""
        return self.goal, self.class_count, self.document_count, self.row_filter, self.removed

    @property
    def gives_evidence(self) -> bool:
        """For the recall test. Of the first release's rows, only those that did are kept."""
        is_ranked = self.strategy is None or STRATEGIES[self.strategy].gives_evidence
        return self.goal == FIND_ALL and is_ranked and not self.follows


class PickHistory(NamedTuple):
    """Oldest first."""

    revisions: list[int]
    conditions: list[PickConditions]

    def periods(self, picked_at: Rows) -> Rows:
        """The index of the conditions at each of these revisions. −1 before the first."""
        return np.searchsorted(self.revisions, picked_at, side="right") - 1


@lru_cache(maxsize=1024)  # the history is read at every pick
def _parsed(text: str) -> PickConditions:
    return PickConditions.model_validate_json(text)


def load(session: Session, question: Question) -> PickHistory:
    rows = sorted(direct.run(session, _ALL, question=question.id))
    return PickHistory([revision for revision, _ in rows], [_parsed(text) for _, text in rows])


def latest_revision(session: Session, question: Question) -> int | None:
    return direct.run(session, _LATEST, question=question.id).scalar()


def extend(session: Session, question: Question, conditions: PickConditions, revision: int) -> None:
    """Adds nothing where the conditions are the latest ones."""
    text = conditions.model_dump_json()
    latest = direct.run(session, _LATEST, question=question.id).first()
    if latest is None or latest.conditions != text:
        direct.run(session, _ADD, question_id=question.id, revision=revision, conditions=text)
