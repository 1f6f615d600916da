"""Which records a stage is about. A record is a document with its copies, known by the original.

All of it is worked out from today's labels, so an include that is undone, disputed or merged leaves
the next stage at once, and comes back with every answer that it had there.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import CompoundSelect, Executable, bindparam, select, union
from sqlalchemy.orm import Session

from halver.store import direct, documents, filters
from halver.store.answers import LabelRow, LabelState
from halver.store.classes import YES
from halver.store.documents import Document
from halver.store.projects import Question
from halver.store.review import full_texts

_ANSWERED = (
    select(LabelRow.position, LabelRow.state, LabelRow.value, LabelRow.batch)
    .where(LabelRow.question_id == bindparam("question"), LabelRow.state != LabelState.OPEN)
    .order_by(LabelRow.since, LabelRow.position)
)
_IS_COPY = (Document.project_id == bindparam("project")) & Document.copy_of.is_not(None)
_GROUPED: CompoundSelect[Any] = union(
    select(Document.position).where(_IS_COPY), select(Document.copy_of).where(_IS_COPY)
)
# This runs with every pick, so it leaves out the many excludes that cannot overrule an include.
_MAYBE_INCLUDED = _ANSWERED.where((LabelRow.value == YES) | LabelRow.position.in_(_GROUPED))
_FOLLOWED = select(Question).filter_by(project_id=bindparam("project"), key=bindparam("key"))


class RecordLabel(NamedTuple):
    position: int
    """Of the row that was answered."""
    state: LabelState
    value: str | None
    batch: int | None

    @property
    def label(self) -> str | None:
        return self.value if self.state is LabelState.SETTLED else None


def record_labels(
    session: Session, question: Question, copies: Mapping[int, int], query: Executable = _ANSWERED
) -> dict[int, RecordLabel]:
    """Of every answered record: the original's own, or else that of the copy answered first."""
    found: dict[int, RecordLabel] = {}
    for row in direct.run(session, query, question=question.id, project=question.project_id):
        if row.position in copies:
            found.setdefault(copies[row.position], RecordLabel(*row))
        else:
            found[row.position] = RecordLabel(*row)
    return found


def followed(session: Session, question: Question) -> Question | None:
    where = {"project": question.project_id, "key": question.follows}
    return session.scalar(_FOLLOWED, where) if question.follows else None


def followers(session: Session, question: Question) -> list[Question]:
    query = select(Question).filter_by(project_id=question.project_id, follows=question.key)
    return list(session.scalars(query.filter_by(deleted_at=None).order_by(Question.id)))


def includes(session: Session, question: Question, copies: Mapping[int, int]) -> set[int]:
    """The question's records that people have settled as `1`."""
    answered = record_labels(session, question, copies, _MAYBE_INCLUDED)
    found = {record for record, each in answered.items() if each.label == YES}
    project = question.project
    found.difference_update(
        documents.blanks(session, project), documents.removed(session, project).tolist()
    )
    if earlier := followed(session, question):
        found &= includes(session, earlier, copies)
    return within_limit(session, question, copies, found)


def sought(session: Session, question: Question, copies: Mapping[int, int]) -> set[int]:
    """For a question that follows another: the records that have come through to it."""
    earlier = followed(session, question)
    found = includes(session, earlier, copies) if earlier else set()
    return within_limit(session, question, copies, found)


def sought_rows(session: Session, question: Question) -> list[int]:
    """Those records' rows, in rising order."""
    copies = documents.copies(session, question.project)
    records = sought(session, question, copies)
    rows = records | {copy for copy, original in copies.items() if original in records}
    return sorted(rows.difference(documents.removed(session, question.project).tolist()))


def not_retrieved(session: Session, question: Question, copies: Mapping[int, int]) -> set[int]:
    """Those marked so, unless people have assessed them all the same."""
    retrievals = full_texts.by_record(session, question.project, copies)
    marked = {record for record, each in retrievals.items() if not each.has_file}
    answered = record_labels(session, question, copies) if marked else {}
    return marked - {record for record, each in answered.items() if each.label}


def asked(session: Session, question: Question, copies: Mapping[int, int]) -> set[int]:
    """For a question that follows another: the records that need its answer, or have it."""
    return sought(session, question, copies) - not_retrieved(session, question, copies)


def within_limit(
    session: Session, question: Question, copies: Mapping[int, int], records: set[int]
) -> set[int]:
    if not question.row_filter:
        return records
    rows = filters.matching(session, question.project, question.row_filter)
    through_copy = {original for copy, original in copies.items() if filters.includes(rows, copy)}
    return {each for each in records if each in through_copy or filters.includes(rows, each)}
