"""A question's model on its own, for labelling new texts and for download."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy.orm import Session

from halver.documents.sources import text_columns_of
from halver.errors import ConflictError, UserError
from halver.formats.table import is_blank
from halver.learning.text_model import TextModel
from halver.results import targets
from halver.results.audits import findings
from halver.results.audits.findings import Findings
from halver.results.audits.snapshot import Snapshot
from halver.results.detached_model import detached
from halver.results.export.files import Export
from halver.results.predictions import Verdict, for_export
from halver.selection.embedders import embedder_of_audit
from halver.store import documents
from halver.store.audits import finished_audit
from halver.store.projects import Question
from halver.workspace import Workspace

_ROWS_COMPARED = 16
_ROUNDING = 0.03  # an 8-bit embedding model rounds differently on another processor


def of_question(workspace: Workspace, question: Question, audit: int | None = None) -> TextModel:
    """The model of all labels so far, or the one that the audit of this number froze."""
    if audit is not None:
        return _of_audit(workspace, question, audit)
    if not question.project.document_count:
        raise ConflictError("The project has no documents yet.")
    model = workspace.selection.model(question, wait_for_features=True)
    with workspace.database.read() as session:
        return detached(session, question, model, targets.threshold(session, question))


def download(workspace: Workspace, question: Question, audit: int | None = None) -> Export:
    if audit is None:
        name, content = "model", of_question(workspace, question).to_bytes()
    else:
        name, content = f"audit-{audit}-model", _frozen(workspace, question, audit).to_bytes()
    file_name = f"{question.project.name}-{question.key}-{name}.npz"
    return Export(file_name, "application/octet-stream", iter([content]))


def verdicts(model: TextModel, texts: Sequence[str]) -> Iterator[Verdict]:
    """For prepared texts. One with nothing in it gets none."""
    for text, label, score in zip(texts, *model.predict_prepared(texts), strict=True):
        yield Verdict(None, None) if is_blank(text) else Verdict(label, for_export(score))


def _of_audit(workspace: Workspace, question: Question, number: int) -> TextModel:
    model = _frozen(workspace, question, number)
    if recipe := model.about.embedding:
        model.embed = embedder_of_audit(recipe).embed
    if not model.about.text_columns:  # a file of version 1, which has no fingerprint either
        with workspace.database.read() as session:
            if recipe and not _gives_audited_scores(session, question, number, model):
                raise UserError(recipe.mismatch)
            columns = text_columns_of(session, question.project)
        model.about = replace(model.about, text_columns=columns)
    return model


def _gives_audited_scores(
    session: Session, question: Question, number: int, model: TextModel
) -> bool:
    snapshot = Snapshot.from_bytes(finished_audit(session, question, number).snapshot)
    rows = snapshot.unlabelled[:_ROWS_COMPARED]
    texts = [each.text for each in documents.at_positions(session, question.project, rows.tolist())]
    return np.allclose(model.predict_prepared(texts).scores, snapshot.scores[rows], atol=_ROUNDING)


def _frozen(workspace: Workspace, question: Question, number: int) -> TextModel:
    findings.up_to_date(workspace, question)
    with workspace.database.read() as session:
        audit = finished_audit(session, question, number)
        if not audit.has_model:
            raise ConflictError("There was no model when this audit began.")
        model = TextModel.load(io.BytesIO(audit.model_file))
    model.about = replace(model.about, calibration=Findings.of(audit).calibration)
    return model
