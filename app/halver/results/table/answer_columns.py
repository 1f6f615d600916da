"""What people have said about each row, as columns."""

from collections import defaultdict

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.annotation import labels, notes, reasons
from halver.annotation.history import IS_DECIDED
from halver.store.answers import OPINIONS, LabelRow, LabelState, Vote
from halver.store.columns.column import ColumnValues, NumberValues
from halver.store.people import User
from halver.store.projects import Question


class AnswerColumns:
    def __init__(self, session: Session, question: Question, copies: dict[int, int]) -> None:
        self._session, self._question, self._copies = session, question, copies
        self._size = question.project.document_count
        self._labels = select(LabelRow.position).filter_by(question_id=question.id)
        self._votes = select(Vote.position).filter_by(question_id=question.id)

    def label(self) -> ColumnValues:
        found = labels.as_exported(self._session, self._question, self._copies)
        return ColumnValues.from_sparse(found, self._size)

    def reason(self) -> ColumnValues:
        found = reasons.final(self._session, self._question, self._copies)
        return ColumnValues.from_sparse({p: r for p, r in found.items() if r}, self._size)

    def state(self) -> ColumnValues:
        """Of the answered rows that have no label yet."""
        query = self._labels.where(LabelRow.state.in_([LabelState.WAITING, LabelState.DISPUTED]))
        rows = self._session.execute(query.add_columns(LabelRow.state))
        return ColumnValues.from_sparse(
            {position: state.value for position, state in rows}, self._size
        )

    def batch(self) -> ColumnValues:
        query = self._labels.where(LabelRow.batch.is_not(None)).add_columns(LabelRow.batch)
        rows = self._session.connection().execute(query)
        return ColumnValues.from_sparse(
            {position: str(batch) for position, batch in rows}, self._size
        )

    def people(self) -> ColumnValues:
        query = self._votes.join(User).add_columns(User.name).where(Vote.kind.in_(OPINIONS))
        names: dict[int, tuple[str, ...]] = defaultdict(tuple)
        for position, name in self._session.execute(query.order_by(User.folded_name)):
            names[position] += (name,)
        return ColumnValues.from_sparse(names, self._size)

    def note(self, only_of: User | None) -> ColumnValues:
        found = notes.current(self._session, self._question, only_of)
        return ColumnValues.from_sparse(found, self._size)

    def own(self, user: User) -> ColumnValues:
        """A class, `unsure` or `skip`. A lead's decision takes the place of the answer."""
        query = self._votes.filter_by(user_id=user.id).outerjoin(LabelRow, IS_DECIDED)
        rows = self._session.execute(query.add_columns(Vote.kind, Vote.value, LabelRow.value))
        exported = self._question.classes.exported
        said = {
            position: exported(decided or value) if decided or value else kind.value
            for position, kind, value, decided in rows
        }
        return ColumnValues.from_sparse(said, self._size)

    def own_order(self, user: User) -> ColumnValues:
        """Counts the user's answers from 1, oldest first."""
        query = self._votes.filter_by(user_id=user.id).where(Vote.position < self._size)
        positions = list(self._session.scalars(query.order_by(Vote.answer_id)))
        order = np.full(self._size, np.nan)
        order[positions] = np.arange(1, len(positions) + 1)
        return NumberValues(order)
