"""Checking a question's model on a random sample."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, Field

from halver.results import question_status
from halver.results.audits import audited_rows, findings, grades, sample, shares, starting
from halver.results.audits.findings import ClassFigures, Estimate
from halver.results.audits.grades import Grade
from halver.results.audits.shares import GroupShares, Period
from halver.store.audits import Audit, numbered_audit
from halver.store.projects import Question
from halver.web.api.dependencies import Caller, LeadQuestion
from halver.web.rendering import download
from halver.web.site import Site, ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}", tags=["Quality"])

_Number = Annotated[int, Path(ge=1, lt=2**31, description="A question's audits count from 1.")]


class Planned(BaseModel):
    answers: int
    margins: dict[str, float] = Field(description="Half the expected width of each interval.")


class NewAudit(BaseModel):
    answers: int
    column: str | None = Field(
        default=None, description="Labels to be graded. The sample is spread over their classes."
    )


class AuditReport(BaseModel):
    number: int
    labels_used: int = Field(description="Behind the frozen model. 0 if there was none.")
    threshold: float | None
    answers: int
    unanswered: int
    created_at: datetime
    finished_at: datetime | None
    of_earlier_model: bool = False
    of_other_rows: bool = Field(
        default=False, description="The question covers other rows now, so `share` is outdated."
    )
    of_other_classes: bool = Field(
        default=False, description="A class has been added, merged or removed since."
    )
    corrected: int = Field(
        default=0, description="Labels of the sample that changed after the figures were made."
    )
    classes: dict[str, ClassFigures] | None = Field(
        default=None, description="With 95% intervals. Null until it is finished."
    )
    accuracy: Estimate | None = Field(default=None, description="With more than two classes.")
    at_moved_threshold: ClassFigures | None = Field(
        default=None, description="At a threshold set after the audit began, so optimistic."
    )


@router.get("/audit-plan")
def plan_audit(site: ThisSite, asked: LeadQuestion, column: str | None = None) -> list[Planned]:
    """How close audits of several sizes would come."""
    options = starting.options(site.workspace, asked, column)
    return [Planned(**option._asdict()) for option in options]


@router.post("/audits", status_code=201)
def start_audit(site: ThisSite, lead: Caller, asked: LeadQuestion, new: NewAudit) -> AuditReport:
    """Freezes the model and threshold. `next` then assigns the sample before anything else."""
    audit = starting.start(site.workspace, asked, lead, new.answers, new.column)
    return _report(site, asked, audit)


@router.get("/audits")
def list_audits(site: ThisSite, asked: LeadQuestion) -> list[AuditReport]:
    """Newest first."""
    return [_report(site, asked, audit) for audit in findings.up_to_date(site.workspace, asked)]


@router.post("/audits/{number}/finish")
def finish_audit(site: ThisSite, asked: LeadQuestion, number: _Number) -> AuditReport:
    """Ends it without the missing answers. The intervals then allow for any."""
    findings.finish(site.workspace, asked, number)
    with site.database.read() as session:
        audit = numbered_audit(session, asked, number)
    return _report(site, asked, audit)


@router.delete("/audits/{number}", status_code=204)
def cancel_audit(site: ThisSite, asked: LeadQuestion, number: _Number) -> None:
    """Only while it is open. Its answers stay as labels."""
    starting.cancel(site.workspace, asked, number)


@router.get("/audits/{number}/export")
def export_audit(
    site: ThisSite,
    asked: LeadQuestion,
    number: _Number,
    file_format: Annotated[str, Query(alias="format")] = "jsonl",
) -> Response:
    """Every row with the frozen model's verdict, score and calibrated probability."""
    return download(audited_rows.export(site.workspace, asked, number, file_format))


@router.get("/audits/{number}/shares")
def shares_by_group(
    site: ThisSite, asked: LeadQuestion, number: _Number, by: str, per: Period | None = None
) -> list[GroupShares]:
    """Each class's share for each value of a column. Rows added since the audit are left out."""
    return shares.by_column(site.workspace, asked, number, by, per).groups


@router.get("/audits/{number}/grade")
def grade_column(site: ThisSite, asked: LeadQuestion, number: _Number, column: str) -> Grade:
    """How right a column's labels are, with 95% intervals."""
    return grades.of_column(site.workspace, asked, number, column)


def _report(site: Site, question: Question, audit: Audit) -> AuditReport:
    same = ("number", "labels_used", "threshold", "created_at", "finished_at")
    stored: dict[str, Any] = {name: getattr(audit, name) for name in same}
    stored["answers"] = audit.size
    if audit.finished_at is None:
        with site.database.read() as session:
            missing = sample.answered(session, question, audit).missing
        return AuditReport(**stored, unanswered=missing)
    checked = question_status.of_audit(site.workspace, question, audit)
    found, classes = checked.findings, question.classes
    kept = {v: each for v, each in found.by_value.items() if v in checked.classes}
    return AuditReport(
        **stored,
        unanswered=found.unanswered,
        of_earlier_model=checked.is_of_earlier_model,
        of_other_rows=checked.is_of_other_rows,
        of_other_classes=checked.is_of_other_classes,
        corrected=checked.corrected,
        classes={classes.exported(value): each for value, each in kept.items()},
        accuracy=found.accuracy,
        at_moved_threshold=checked.at_moved_threshold,
    )
