"""What an audit says beyond the model: shares by group, and grades for another tool's labels."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from halver.errors import UserError
from halver.results.audits import column_labels, findings, grades, shares
from halver.results.audits.shares import Period
from halver.web.charts.shares import by_group, corrected, name_of
from halver.web.pages.dependencies import LeadQuestion, RowId
from halver.web.rendering import download, render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")


@router.get("/audits/{number}/shares")
def shares_card(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    number: RowId,
    by: str = "",
    per: Period | None = None,
    value: str = "",
) -> Response:
    project, found, problem = question.project, None, ""
    try:
        if by := by or shares.likely_column(site.workspace, project) or "":
            usual = shares.usual_period(site.workspace, project, by)
            found = shares.by_column(site.workspace, question, number, by, usual and (per or usual))
    except UserError as error:  # such as dates in doubt, or a new class
        problem = str(error)
    if value not in question.classes.names:
        value = shares.main_class(question, found)
    return render(
        request,
        "results/parts/shares.html",
        question=question,
        number=number,
        value=value,
        column=by,
        problem=problem,
        shares=found,
        chart=found and by_group(question, found, value),
        name_of=name_of,
    )


@router.get("/audits/{number}/shares/export")
def export_shares(
    site: ThisSite,
    question: LeadQuestion,
    number: RowId,
    by: str,
    per: Period | None = None,
    file_format: Annotated[str, Query(alias="format")] = "csv",
) -> Response:
    found = shares.by_column(site.workspace, question, number, by, per)
    return download(shares.export(question, found, file_format))


@router.get("/grade")
def grade(request: Request, site: ThisSite, question: LeadQuestion, column: str = "") -> Response:
    audits = findings.up_to_date(site.workspace, question)
    audit = next((each for each in audits if each.finished_at), None)
    labels, found, problem = None, None, ""
    try:
        if column := column or question.hint_column or "":
            labels = column_labels.read(site.workspace, question, column)
            found = audit and grades.of_column(site.workspace, question, audit.number, column)
    except UserError as error:
        problem = str(error)
    return render(
        request,
        "results/grade.html",
        question=question,
        column=column,
        labels=labels,
        audit=audit,
        is_auditing=bool(audits) and audits[0].finished_at is None,
        grade=found,
        chart=found and corrected(question, found),
        problem=problem,
    )
