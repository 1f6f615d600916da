"""Where a question stands: all that the Overview's first sentence and the report rest on."""

from collections import Counter
from dataclasses import dataclass

from halver.annotation import batch_labels, progress
from halver.learning.goals import FIND_ALL
from halver.learning.stopping import settling
from halver.learning.strategies import STRATEGIES
from halver.results import targets
from halver.results.audits import findings, sample
from halver.results.audits.findings import ClassFigures, Evidence, Findings
from halver.results.stopping import screening, stopping_rules
from halver.results.stopping.coverage import Coverage, coverage_of
from halver.results.stopping.screening import RecallStatus
from halver.selection.changes import Change
from halver.store.audits import Audit
from halver.store.classes import YES
from halver.store.projects import Question
from halver.workspace import Workspace


@dataclass(frozen=True)
class AuditStatus:
    """A finished audit, and what has changed since."""

    audit: Audit
    findings: Findings
    is_of_earlier_model: bool
    is_of_other_rows: bool
    """The question now covers other rows, so the audit's shares are not its shares."""
    is_of_other_classes: bool
    """One has been added, merged or removed since."""
    corrected: int
    """How many of the sample's labels are no longer those behind the figures."""
    at_moved_threshold: ClassFigures | None
    """Where the threshold was moved after the audit began. These figures are no fair test."""
    confusion: Counter[tuple[str, str]]
    """The sample's documents, by answer and frozen verdict."""
    classes: list[str]
    """The values of those that it checked, which its figures and its matrix keep."""

    @property
    def weakest_classes(self) -> list[str]:
        """The values of those that had errors, by rising F1."""
        by_f1 = sorted(
            (each.f1.value, value)
            for value, each in self.findings.by_value.items()
            if each.f1.value is not None and None not in (each.precision.value, each.recall.value)
        )
        return [value for f1, value in by_f1 if f1 < 1]


@dataclass
class QuestionStatus:
    tally: progress.Tally
    threshold: float | None
    strategy_gives_evidence: bool
    in_batches: int
    """How many of the labels were given at once."""
    open_audit: Audit | None = None
    missing: int = 0
    """Settled answers that the open audit lacks."""
    untouched: int = 0
    """Of those, the ones that nobody has answered at all."""
    audited: AuditStatus | None = None
    """The latest finished audit of a model."""
    sampled: AuditStatus | None = None
    """The latest finished audit, with a model or not. Shares and grades rest on it."""
    coverage: Coverage | None = None
    """None while the project has no documents."""
    changes: tuple[Change, ...] = ()
    is_comparing: bool = False
    """The changes were left out, since they need slow fits."""
    recall: RecallStatus | None = None

    @property
    def has_settled(self) -> bool:
        return settling.has_settled([change.kappa for change in self.changes])


def of(workspace: Workspace, question: Question, wait: bool = True) -> QuestionStatus:
    """Without `wait`, it makes no slow fit."""
    audits = findings.up_to_date(workspace, question)
    with workspace.database.read() as session:
        status = QuestionStatus(
            progress.tally(session, question),
            targets.threshold(session, question),
            STRATEGIES[question.strategy].gives_evidence,
            batch_labels.count_labelled(session, question),
        )
        if audits and audits[0].finished_at is None:
            status.open_audit = audits.pop(0)
            status.missing = sample.answered(session, question, status.open_audit).missing
            done, size = sample.progress(session, question) or (0, 0)
            status.untouched = size - done
    if audited := next((audit for audit in audits if audit.has_model), None):
        status.audited = of_audit(workspace, question, audited)
    if audits:
        is_same = audits[0] is audited
        status.sampled = status.audited if is_same else of_audit(workspace, question, audits[0])
    if question.project.document_count:
        model = workspace.selection.model(question)
        with workspace.database.read() as session:
            if question.goal == FIND_ALL:
                status.recall = screening.recall_status(session, question, model)
                status.coverage = status.recall.coverage
            else:
                status.coverage = coverage_of(session, question, model)
                status.is_comparing = not wait and model.is_slow_to_fit
                if not status.is_comparing:
                    changes = stopping_rules.changes(session, question, model, settling.WINDOW)
                    status.changes = tuple(changes)
    return status


def of_audit(workspace: Workspace, question: Question, audit: Audit) -> AuditStatus:
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        evidence = Evidence.of_finished(session, audit)
        threshold, moved = targets.threshold(session, question), None
        has_both = question.goal != FIND_ALL and None not in (threshold, audit.threshold)
        if has_both and audit.has_model and threshold != audit.threshold:
            moved = evidence.figures(YES, threshold)
        size = question.project.document_count
        other_rows = len(model.covered) != size or not evidence.covers(model.covered)
        # Rows that came and went again are no longer counted, but have changed the features.
        is_earlier = other_rows or audit.document_count != size
        is_earlier = is_earlier or findings.is_of_earlier_model(session, question, audit, model)
        corrected = sample.answered(session, question, audit).corrected(question.classes)
    found = Findings.of(audit)
    classes = found.checked_classes(question.classes)
    other_classes = set(classes) != set(question.classes.names)
    return AuditStatus(
        audit,
        found,
        is_of_earlier_model=is_earlier or other_classes or corrected > 0,
        is_of_other_rows=other_rows,
        is_of_other_classes=other_classes,
        corrected=corrected,
        at_moved_threshold=moved,
        confusion=evidence.confusion(),
        classes=classes,
    )
