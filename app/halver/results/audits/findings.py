"""What an audit found. The figures are worked out once, when it finishes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.annotation import labels, reservations
from halver.learning.arrays import Flags
from halver.learning.estimates.audit import estimates
from halver.learning.estimates.audit.calibration import Calibration, calibrate
from halver.learning.estimates.audit.estimates import Interval, Sample
from halver.learning.goals import FIND_ALL
from halver.projects import questions
from halver.results.audits import sample
from halver.results.audits.snapshot import Snapshot
from halver.selection.question_model import QuestionModel
from halver.store.answers import LabelRow, LabelState, Origin
from halver.store.audits import (
    Audit,
    AuditDraw,
    audits_of,
    finished_audit,
    numbered_audit,
    open_audit,
)
from halver.store.base import now
from halver.store.classes import NO, YES, Classes
from halver.store.projects import Project, Question
from halver.workspace import Workspace

_NO_ANSWER = -1


class Estimate(BaseModel):
    value: float | None = Field(description="Null where a single figure would be biased.")
    low: float
    high: float

    @classmethod
    def of(cls, interval: Interval) -> "Estimate":
        return cls(value=interval.value, low=interval.low, high=interval.high)


class ClassFigures(BaseModel):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    share: Estimate = Field(description="Of all the question's rows, labelled ones included.")


class Findings(BaseModel):
    by_value: dict[str, ClassFigures]
    accuracy: Estimate | None
    """Only with more than two classes. With two, a rare class makes it flattering."""
    unanswered: int
    calibration: Calibration | None

    @classmethod
    def of(cls, audit: Audit) -> "Findings":
        return cls.model_validate(audit.findings)

    @property
    def values(self) -> list[str]:
        """Of the classes that people could answer with. Of two, only the yes has figures."""
        return [YES, NO] if list(self.by_value) == [YES] else list(self.by_value)

    def shares(self) -> dict[str, Estimate]:
        found = {value: figures.share for value, figures in self.by_value.items()}
        if list(found) == [YES]:
            yes = found[YES]
            rest = None if yes.value is None else 1 - yes.value
            found[NO] = Estimate(value=rest, low=1 - yes.high, high=1 - yes.low)
        return found

    def checked_classes(self, classes: Classes) -> list[str]:
        """Their values, without those that had no answer and have left no trace."""
        return [value for value in self.values if value in classes.names or value in classes.former]


class Evidence:
    """An audit's sample and answers, beside the frozen verdicts, in the classes of that time."""

    def __init__(
        self, audit: Audit, draws: Sequence[AuditDraw], values: Sequence[str | None]
    ) -> None:
        self.audit, self.draws = audit, draws
        self.snapshot = snapshot = Snapshot.from_bytes(audit.snapshot)
        self.answers = np.array([_NO_ANSWER if value is None else int(value) for value in values])
        rows = np.searchsorted(snapshot.unlabelled, [draw.position for draw in draws])
        self.sample = Sample(snapshot.strata, rows, self.answers != _NO_ANSWER)
        self.codes = snapshot.codes[snapshot.unlabelled]
        self.scores = snapshot.scores[snapshot.unlabelled]

    @classmethod
    def of_finished(cls, session: Session, audit: Audit) -> "Evidence":
        draws, stored = sample.draws(session, audit), session.get_one(Audit, audit.id)
        return cls(stored, draws, [draw.value for draw in draws])

    def covers(self, rows: Flags) -> bool:
        return np.array_equal(np.flatnonzero(self.snapshot.covered), np.flatnonzero(rows))

    def verdicts(self) -> dict[int, str]:
        """The frozen ones on the sample, by position."""
        positions = self.snapshot.unlabelled[self.sample.rows].tolist()
        return {position: str(self.snapshot.codes[position]) for position in positions}

    def confusion(self) -> Counter[tuple[str, str]]:
        """How many of the sample have each answer and frozen verdict."""
        pairs = zip(self.answers.tolist(), self.codes[self.sample.rows].tolist(), strict=True)
        return Counter((str(given), str(said)) for given, said in pairs if given != _NO_ANSWER)

    def figures(self, value: str, threshold: float | None = None) -> ClassFigures:
        """Of the frozen verdicts, or of those that another threshold would have given."""
        predicted = self.codes == int(value) if threshold is None else self.scores > threshold
        known = self.audit.known.get(value, 0), sum(self.audit.known.values())
        found = estimates.figures(self.sample, predicted, self.answers == int(value), known)
        return ClassFigures(**{name: Estimate.of(each) for name, each in found._asdict().items()})


def up_to_date(workspace: Workspace, question: Question) -> list[Audit]:
    """Newest first. One that has all its answers finishes now, before a lead sees a figure."""
    with workspace.database.read() as session:
        audit = open_audit(session, question)
        is_complete = audit is not None and not sample.answered(session, question, audit).missing
    if audit and is_complete:
        finish(workspace, question, audit.number)
    with workspace.database.read() as session:
        return audits_of(session, question)


def finish_answered(workspace: Workspace, project: Project) -> None:
    """Call this before a change that an open audit refuses."""
    with workspace.database.read() as session:
        asked = questions.of_project(session, project)
    for question in asked:
        up_to_date(workspace, question)


def evidence_of(workspace: Workspace, question: Question, number: int) -> Evidence:
    """Of the audit of this number, which must be finished or have all its answers."""
    up_to_date(workspace, question)
    with workspace.database.read() as session:
        return Evidence.of_finished(session, finished_audit(session, question, number))


def finish(workspace: Workspace, question: Question, number: int) -> None:
    """Where answers are missing, the intervals widen to allow for any."""
    with workspace.database.read() as session:
        audit = numbered_audit(session, question, number)
        if audit.finished_at:
            return
        draws, values = sample.answered(session, question, audit)
        evidence = Evidence(audit, draws, values)
    found = _findings(question, evidence)
    with workspace.database.write() as session:
        labels.lock(session, question)
        stored = numbered_audit(session, question, number)
        if stored.finished_at is None and stored.revision == audit.revision:
            stored.findings, stored.finished_at = found.model_dump(mode="json"), now()
            for draw, value in zip(sample.draws(session, stored), values, strict=True):
                draw.value = value
            reservations.release_all(session, question, Origin.AUDITED)


def is_of_earlier_model(
    session: Session, question: Question, audit: Audit, model: QuestionModel
) -> bool:
    """Whether settings or labels have changed since, other than by the audit's answers."""
    parts = model.corpus.representation
    if (
        question.goal == FIND_ALL
        or not audit.has_model
        or audit.created_at < (question.project.texts_changed_at or audit.created_at)
        or question.classes.are_two != (audit.threshold is not None)
        or (parts is not None and parts.embedding_model != audit.embedding_model)
    ):
        return True
    only_skipped = (LabelRow.state == LabelState.OPEN) & (LabelRow.since == LabelRow.revision)
    later = select(LabelRow.position).filter_by(question_id=question.id)
    later = later.where(LabelRow.revision > audit.revision, ~only_skipped)
    drawn = model.originals([draw.position for draw in sample.draws(session, audit)])
    return not set(drawn).issuperset(model.originals(session.scalars(later).all()))


def _findings(question: Question, evidence: Evidence) -> Findings:
    audit, drawn = evidence.audit, evidence.sample
    has_two = audit.threshold is not None
    is_right = evidence.answers == evidence.codes[drawn.rows]
    calibration = None
    if audit.has_model and drawn.answered.all():
        actual = evidence.answers == int(YES) if has_two else is_right
        calibration = calibrate(evidence.scores[drawn.rows], actual, drawn.weights)
    values = [YES] if has_two else list(question.classes.names)
    by_value = {value: evidence.figures(value) for value in values}
    accuracy = None if has_two else Estimate.of(estimates.share(drawn, is_right))
    if not audit.has_model:
        blanks = dict.fromkeys(("precision", "recall", "f1"), Estimate(value=None, low=0, high=1))
        by_value = {value: each.model_copy(update=blanks) for value, each in by_value.items()}
    return Findings(
        by_value=by_value,
        accuracy=accuracy if audit.has_model else None,
        unanswered=int((~drawn.answered).sum()),
        calibration=calibration,
    )
