"""A short list of labels that the model strongly doubts."""

from typing import NamedTuple

from sqlalchemy import select

from halver.labelling.audits import sample
from halver.labelling.workspace import Workspace
from halver.learning.estimates.label_errors import doubts
from halver.learning.goals import DEFAULT_GOAL
from halver.store import documents
from halver.store.answers import Answer, Kind, Label, LabelState
from halver.store.documents import Document
from halver.store.projects import Question

_LISTED = 5


class Doubted(NamedTuple):
    document: Document
    value: str
    instead: str


def doubted(workspace: Workspace, question: Question) -> list[Doubted]:
    """None while an audit is open: mending only the answers it disputes would flatter the model."""
    with workspace.database.read() as session:
        if not question.project.document_count or sample.open_one(session, question):
            return []
        mine = {"question_id": question.id}
        ruled = set(session.scalars(select(Answer.position).filter_by(**mine, kind=Kind.DECISION)))
        waiting = select(Label.position).filter_by(**mine, state=LabelState.WAITING)
        passed_over = ruled.union(session.scalars(waiting))
    with workspace.selection.model(question) as model:
        corpus, values = model.corpus, dict(model.labels)
    if corpus.representation is None:
        return []
    found = [d for d in doubts(corpus.kernel(DEFAULT_GOAL), values) if d.row not in passed_over]
    found = found[:_LISTED]
    with workspace.database.read() as session:
        shown = documents.at_positions(session, question.project, [doubt.row for doubt in found])
    return [Doubted(d, values[d.position], f.instead) for d, f in zip(shown, found, strict=True)]
