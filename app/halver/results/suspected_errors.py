"""A short list of suspected label errors."""

from typing import NamedTuple

from sqlalchemy import select

from halver.learning.estimates.label_errors import find_label_errors
from halver.learning.goals import DEFAULT_GOAL
from halver.results.audits import sample
from halver.results.by_revision import once
from halver.store import documents
from halver.store.answers import Answer, Kind, LabelRow, LabelState
from halver.store.documents import Document
from halver.store.projects import Question
from halver.workspace import Workspace

_LISTED = 5


class SuspectedError(NamedTuple):
    document: Document
    value: str
    instead: str


def listed(workspace: Workspace, question: Question) -> list[SuspectedError]:
    """None while an audit is open: mending only the answers it disputes would flatter the model."""
    with workspace.database.read() as session:
        if not question.project.document_count or sample.open_one(session, question):
            return []
        mine = {"question_id": question.id}
        ruled = set(session.scalars(select(Answer.position).filter_by(**mine, kind=Kind.DECISION)))
        waiting = select(LabelRow.position).filter_by(**mine, state=LabelState.WAITING)
        passed_over = ruled.union(session.scalars(waiting))
    model = workspace.selection.model(question)
    corpus, values = model.corpus, dict(model.labels)
    if corpus.representation is None:
        return []
    errors = once(model, "errors", lambda: find_label_errors(corpus.kernel(DEFAULT_GOAL), values))
    found = [error for error in errors if error.row not in passed_over][:_LISTED]
    with workspace.database.read() as session:
        shown = documents.at_positions(session, question.project, [error.row for error in found])
    return [
        SuspectedError(d, values[d.position], f.instead) for d, f in zip(shown, found, strict=True)
    ]
