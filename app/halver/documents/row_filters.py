"""Limiting a question to some of the rows."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from sqlalchemy import delete
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.errors import UserError
from halver.store import filters
from halver.store.answers import Reservation
from halver.store.database import Database
from halver.store.filters import Conditions
from halver.store.projects import Question
from halver.store.review import stages


def rows_of(session: Session, question: Question, conditions: Conditions) -> Sequence[int] | None:
    """The question's rows that meet the conditions. None where nothing narrows them."""
    given = [each for each in (question.row_filter, conditions) if each]
    found = [filters.matching(session, question.project, each) for each in given]
    if question.follows:
        found.append(stages.sought_rows(session, question))
    if len(found) < 2:
        return found[0] if found else None
    both: list[int] = reduce(np.intersect1d, map(np.asarray, found)).tolist()
    return both


def limit(database: Database, question: Question, conditions: Conditions) -> int:
    """Ask only about the rows that meet the conditions, and give their number. Answers stay."""
    row_filter = filters.checked(conditions, question.project.columns)
    with database.read() as session:
        count = len(filters.matching(session, question.project, row_filter))
    if not count:
        raise UserError("No row meets that filter, so there would be nothing to label.")
    with database.write() as session:
        labels.lock(session, question)
        stored = session.get_one(Question, question.id)
        if stored.row_filter != row_filter:
            stored.row_filter = row_filter
            # What is on people's screens may lie outside it.
            session.execute(delete(Reservation).filter_by(question_id=question.id))
    return count
