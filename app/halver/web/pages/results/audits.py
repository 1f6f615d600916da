"""Checking the quality: planning, starting and ending an audit, and exporting what it checked."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.annotation import progress
from halver.learning.estimates.audit.planning import ASSUMED_QUALITY
from halver.results import question_status
from halver.results.audits import audited_rows, findings, starting
from halver.store.audits import finished_audit
from halver.web.pages.dependencies import LeadQuestion, Me, RowId
from halver.web.rendering import download, redirect, render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}/audits")


@router.get("")
def plan(request: Request, site: ThisSite, question: LeadQuestion, column: str = "") -> Response:
    options = starting.options(site.workspace, question, column)
    with site.database.read() as session:
        has_model = progress.tally(session, question).has_model
    return render(
        request,
        "results/audit_plan.html",
        question=question,
        column=column,
        has_model=has_model,
        options=options,
        assumed=ASSUMED_QUALITY,
    )


@router.get("/{number}")
def show(request: Request, site: ThisSite, question: LeadQuestion, number: RowId) -> Response:
    audits = findings.up_to_date(site.workspace, question)
    with site.database.read() as session:
        audit = finished_audit(session, question, number)
    return render(
        request,
        "results/audit.html",
        question=question,
        checked=question_status.of_audit(site.workspace, question, audit),
        audits=[each for each in audits if each.finished_at],
    )


@router.post("")
def start(
    request: Request,
    site: ThisSite,
    lead: Me,
    question: LeadQuestion,
    answers: Annotated[int, Form()],
    column: Annotated[str, Form()] = "",
) -> Response:
    starting.start(site.workspace, question, lead, answers, column)
    return redirect(request, f"/questions/{question.id}/label")


@router.post("/{number}/finish")
def finish(request: Request, site: ThisSite, question: LeadQuestion, number: RowId) -> Response:
    findings.finish(site.workspace, question, number)
    return redirect(request, f"/questions/{question.id}")


@router.post("/{number}/cancel")
def cancel(request: Request, site: ThisSite, question: LeadQuestion, number: RowId) -> Response:
    starting.cancel(site.workspace, question, number)
    return redirect(request, f"/questions/{question.id}")


@router.get("/{number}/export")
def export(
    site: ThisSite,
    question: LeadQuestion,
    number: RowId,
    file_format: Annotated[str, Query(alias="format")] = "csv",
) -> Response:
    return download(audited_rows.export(site.workspace, question, number, file_format))
