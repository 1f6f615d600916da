"""Labels that the model doubts."""

from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.learning.estimates.label_errors import find_label_errors
from halver.learning.goals import DEFAULT_GOAL
from halver.results.audits.findings import Evidence
from halver.results.by_revision import once
from halver.selection.question_model import QuestionModel
from halver.store import documents
from halver.store.answers import Answer, Kind, LabelRow, LabelState
from halver.store.audits import audits_of, open_audit
from halver.store.documents import Document
from halver.store.projects import Question
from halver.workspace import Workspace

_LISTED = 5


class SuspectedError(NamedTuple):
    document: Document
    value: str
    instead: str


def listed(workspace: Workspace, question: Question) -> list[SuspectedError]:
    """Empty during an audit: mending only the answers it disputes would flatter the model."""
    with workspace.database.read() as session:
        if open_audit(session, question):
            return []
        model = workspace.selection.model(question)
        found = _suspected(session, question, model)
        shown = documents.at_positions(session, question.project, list(found)[:_LISTED])
    return [SuspectedError(d, model.labels[d.position], found[d.position]) for d in shown]


def held_out_verdicts(workspace: Workspace, question: Question) -> dict[int, str]:
    """Class values for labelled rows, from models that had not learnt those rows' own labels.

    They are the latest audit's frozen verdicts on its sample, and what a suspected error should be.
    """
    model, frozen = workspace.selection.model(question), {}
    with workspace.database.read() as session:
        audits = audits_of(session, question)
        if audit := next((each for each in audits if each.finished_at and each.has_model), None):
            frozen = Evidence.of_finished(session, audit).verdicts()
        found = frozen | _suspected(session, question, model)
    today = {position: question.classes.counts_as(value) for position, value in found.items()}
    return {position: value for position, value in today.items() if value}


def _suspected(session: Session, question: Question, model: QuestionModel) -> dict[int, str]:
    """What each should be, strongest first. Not those that a lead has settled, or that wait."""
    corpus = model.corpus
    if corpus.representation is None:
        return {}
    errors = once(
        model, "errors", lambda: find_label_errors(corpus.kernel(DEFAULT_GOAL), model.labels)
    )
    mine = {"question_id": question.id}
    ruled = select(Answer.position).filter_by(**mine, kind=Kind.DECISION)
    waiting = select(LabelRow.position).filter_by(**mine, state=LabelState.WAITING)
    passed_over = {*session.scalars(ruled), *session.scalars(waiting)}
    return {error.row: error.instead for error in errors if error.row not in passed_over}
