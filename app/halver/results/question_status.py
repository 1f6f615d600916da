"""Where a question stands: all that the first sentence of Results and the report rest on."""

from dataclasses import dataclass

from halver.annotation import progress
from halver.learning.stopping import settling
from halver.results import targets
from halver.results.audits import findings, sample
from halver.results.audits.findings import ClassFigures, Evidence, Findings
from halver.results.stopping import screening, stopping_rules
from halver.results.stopping.pick_history import EVIDENCE_STRATEGIES
from halver.results.stopping.screening import Coverage, RecallStatus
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
    corrected: int
    """How many of the sample's labels are no longer those behind the figures."""
    at_moved_threshold: ClassFigures | None
    """Where the threshold was moved after the audit began. These figures are no fair test."""


@dataclass
class QuestionStatus:
    tally: progress.Tally
    threshold: float | None
    strategy_gives_evidence: bool
    open_audit: Audit | None = None
    missing: int = 0
    """Settled answers that the open audit lacks."""
    untouched: int = 0
    """Of those, the ones that nobody has answered at all."""
    audited: AuditStatus | None = None
    """The latest finished audit."""
    coverage: Coverage | None = None
    """None while the project has no documents."""
    changes: tuple[Change, ...] = ()
    recall: RecallStatus | None = None

    @property
    def has_settled(self) -> bool:
        return settling.has_settled([change.kappa for change in self.changes])


def of(workspace: Workspace, question: Question) -> QuestionStatus:
    audits = findings.up_to_date(workspace, question)
    with workspace.database.read() as session:
        status = QuestionStatus(
            progress.tally(session, question),
            targets.threshold(session, question),
            question.strategy in EVIDENCE_STRATEGIES,
        )
        if audits and audits[0].finished_at is None:
            status.open_audit = audits.pop(0)
            status.missing = sample.answered(session, question, status.open_audit).missing
            done, size = sample.progress(session, question) or (0, 0)
            status.untouched = size - done
    if audits:
        status.audited = of_audit(workspace, question, audits[0])
    if question.project.document_count:
        model = workspace.selection.model(question)
        with workspace.database.read() as session:
            if question.goal == targets.FIND_ALL:
                status.recall = screening.recall_status(session, question, model)
                status.coverage = status.recall.coverage
            else:
                status.coverage = screening.coverage(session, question, model)
                status.changes = tuple(
                    stopping_rules.changes(session, question, model, settling.WINDOW)
                )
    return status


def of_audit(workspace: Workspace, question: Question, audit: Audit) -> AuditStatus:
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        evidence = Evidence.of_finished(session, audit)
        threshold, moved = targets.threshold(session, question), None
        has_both = question.goal != targets.FIND_ALL and None not in (threshold, audit.threshold)
        if has_both and threshold != audit.threshold:
            moved = evidence.figures(YES, threshold)
        other_rows = audit.document_count != question.project.document_count or not (
            evidence.covers(model.covered)
        )
        is_earlier = other_rows or findings.is_of_earlier_model(session, question, audit, model)
        corrected = sample.answered(session, question, audit).corrected
    return AuditStatus(
        audit, Findings.of(audit), is_earlier or corrected > 0, other_rows, corrected, moved
    )
