"""Planning an audit, and freezing the model for it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from halver.annotation import batch_labels, labels, reservations
from halver.errors import ConflictError, UserError
from halver.learning.arrays import Rows
from halver.learning.estimates.audit import design, planning
from halver.learning.estimates.audit.design import SMALLEST_AUDIT
from halver.learning.goals import FIND_ALL
from halver.learning.text_model import TextModel
from halver.results import targets, unlabelled
from halver.results.audits import column_labels
from halver.results.audits.snapshot import Snapshot
from halver.results.detached_model import detached
from halver.selection.question_model import QuestionModel
from halver.store.answers import Origin
from halver.store.audits import Audit, AuditDraw, numbered_audit, open_audit
from halver.store.people import User
from halver.store.projects import Question
from halver.workspace import Workspace

LARGEST_AUDIT = 10_000
_OFFERED = (100, 200, 400, 800, 1600, 3200)


class Option(NamedTuple):
    answers: int
    margins: dict[str, float]
    """Half the width that each figure's interval is expected to have."""


class _Frozen(NamedTuple):
    model: TextModel | None
    threshold: float | None
    snapshot: Snapshot
    known: dict[str, int]
    copies: dict[int, int]
    by_class: Rows | None
    """For each unlabelled row, the class to stratify by. None where that is done by score."""


def options(workspace: Workspace, question: Question, column: str | None = None) -> list[Option]:
    """What audits of several sizes would give."""
    frozen = _freeze(workspace, question, column)
    scores = frozen.snapshot.scores[frozen.snapshot.unlabelled]
    labelled = sum(frozen.known.values())
    return [
        Option(
            size,
            planning.margins_by_score(scores, frozen.threshold or 0, size, labelled)
            if frozen.by_class is None
            else planning.margins_by_class(frozen.by_class, size, labelled),
        )
        for size in sorted({min(size, len(scores)) for size in _OFFERED})
    ]


def start(
    workspace: Workspace, question: Question, lead: User, size: int, column: str | None = None
) -> Audit:
    """With a `column` of labels, the sample is spread over its classes instead of the model's."""
    model, threshold, snapshot, known, copies, by_class = _freeze(workspace, question, column)
    rows = snapshot.unlabelled
    if not min(SMALLEST_AUDIT, len(rows)) <= size <= LARGEST_AUDIT:
        raise UserError(f"An audit takes {SMALLEST_AUDIT} to {LARGEST_AUDIT:,} answers.")
    if by_class is None:
        planned = design.by_score(snapshot.scores[rows], threshold or 0, size)
    else:
        planned = design.by_class(by_class, size)
    # Unseeded, so that nobody can know the sample before the model is frozen.
    drawn = rows[planned.draw(np.random.default_rng())].tolist()
    audit = Audit(
        question_id=question.id,
        labels_used=model.about.labels_used if model else 0,
        document_count=len(snapshot.scores),
        threshold=threshold,
        embedding_model=model.about.embedding_model if model else None,
        strata_column=column or None,
        size=len(drawn),
        unlabelled=len(rows),
        known=known,
        snapshot=snapshot._replace(strata=planned.strata).to_bytes(),
        model_file=model.to_bytes() if model else b"",
    )
    with workspace.database.write() as session:
        audit.revision = labels.lock(session, question)
        if open_audit(session, question):
            raise ConflictError("An audit is under way. Finish or cancel it first.")
        last = select(func.max(Audit.number)).filter_by(question_id=question.id)
        audit.number = (session.scalar(last) or 0) + 1
        session.add(audit)
        session.flush()
        session.add_all(
            AuditDraw(audit_id=audit.id, turn=turn, position=position)
            for turn, position in enumerate(drawn)
        )
        batch_labels.set_aside(session, question, lead, audit.revision)
        reservations.release(session, question, lead)
        asked = {copies.get(position, position) for position in drawn}
        for held in reservations.live(session, question):
            if held.position in asked:  # it is on someone's screen, and must be blind from now on
                reservations.change_origin(session, question, held.position, Origin.AUDITED)
    return audit


def cancel(workspace: Workspace, question: Question, number: int) -> None:
    """Only an open audit, whose figures nobody has seen. Its answers stay as labels."""
    with workspace.database.write() as session:
        revision = labels.lock(session, question)
        audit = numbered_audit(session, question, number)
        if audit.finished_at:
            raise ConflictError("A finished audit stays on record.")
        batch_labels.put_back(session, question, revision)
        session.execute(delete(Audit).filter_by(id=audit.id))
        reservations.release_all(session, question, Origin.AUDITED)


def _as_read(session: Session, question: Question, model: QuestionModel) -> QuestionModel:
    """Without the labels that only a batch gave. Nobody read those rows, so they can be drawn."""
    entries = model.history.entries
    is_unread = np.isin(entries["position"], list(batch_labels.unread(session, question)))
    return replace(model, history=replace(model.history, entries=entries[~is_unread]))


def _freeze(workspace: Workspace, question: Question, column: str | None) -> _Frozen:
    """Without a model, an audit still gives shares and grades."""
    if question.follows:
        raise UserError("A question that follows another has no audit: people read it all.")
    if question.goal == FIND_ALL:
        raise UserError("An audit is for a question whose goal is to sort everything.")
    if not question.project.document_count:
        raise ConflictError("The project has no documents yet.")
    model = workspace.selection.model(question, wait_for_features=True)
    with workspace.database.read() as session:
        threshold, has_model = targets.threshold(session, question), len(model.training.classes) > 1
        frozen = detached(session, question, model, threshold) if has_model else None
        rows, known = unlabelled.split(session, question, _as_read(session, question, model))
    if not len(rows):
        raise ConflictError("Every document is labelled, so no verdict is left to check.")
    values, scores = list(question.classes.names), np.zeros(model.corpus.size)
    choices = np.zeros(len(scores), dtype=np.intp)
    by_class: Rows | None = choices[rows]
    if column:
        places = column_labels.read(workspace, question, column).places
        choices, by_class = np.maximum(0, places), places[rows] + 1  # unreadable cells apart
    if prediction := model.predict(threshold or 0):
        values, choices, scores = list(prediction.values), prediction.choices, prediction.scores
        if not column:
            by_class = choices[rows] if threshold is None else None
    codes = np.array([int(value) for value in values])[choices]
    snapshot = Snapshot(codes, scores, model.covered, rows, np.zeros_like(rows))
    return _Frozen(frozen, threshold, snapshot, dict(known), model.corpus.copies, by_class)
