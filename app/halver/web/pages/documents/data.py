"""A project's files and columns, and its exports."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from halver.documents import copies, merges, row_filters, sources
from halver.errors import UserError
from halver.importing import uploads
from halver.results.export import answer_log, exporting
from halver.results.table.columns import pinned
from halver.store import filters
from halver.web.pages.dependencies import LeadProject, LeadQuestion
from halver.web.pages.filter_form import FilterForm
from halver.web.rendering import download, redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter()

_Format = Annotated[str, Query(alias="format")]


@router.get("/questions/{question_id}/data")
def data(
    request: Request, site: ThisSite, question: LeadQuestion, saved: str = "", rows: int = 0
) -> Response:
    project, covered, problem = question.project, 0, ""
    with site.database.read() as session:
        try:
            covered = len(filters.matching(session, project, question.row_filter))
        except UserError as error:  # such as dates in doubt, which are settled on this page
            problem = str(error)
        return render(
            request,
            "documents/data.html",
            question=question,
            imports=uploads.of_project(session, project),
            files=sources.by_file(session, project),
            same_texts=sources.by_text(session, project),
            merges=merges.counts(session, project).by_state,
            covered=covered,
            limit_problem=problem,
            saved=saved,
            changed_rows=rows,
        )


@router.post("/questions/{question_id}/columns")
def show_columns(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    shown: Annotated[list[str] | None, Form()] = None,
    confirmed: Annotated[bool, Form()] = False,
    seen: Seen = "",
) -> Response:
    refuse_if_changed(seen, question.project.shown_columns)
    try:
        copies.show_columns(site.workspace, question.project_id, shown or [], confirmed)
    except copies.LabelsAtStakeError as error:
        return render(request, "documents/parts/confirm_columns.html", warning=str(error))
    return redirect(request, f"/questions/{question.id}/data?saved=columns")


@router.post("/questions/{question_id}/filter")
def limit(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    conditions: FilterForm,
    seen: Seen = "",
) -> Response:
    refuse_if_changed(seen, question.row_filter)
    row_filters.limit(
        site.database, question, pinned(site.workspace, question.project, conditions, question)
    )
    return redirect(request, f"/questions/{question.id}/data?saved=filter")


@router.get("/projects/{project_id}/export")
def export(
    site: ThisSite,
    project: LeadProject,
    conditions: FilterForm,
    file_format: _Format = "csv",
    rows: Literal["labelled", "positives", "all"] = "labelled",
    everything: Annotated[bool, Query(alias="all")] = False,
    question: str | None = None,
    own_rows: bool = False,
    unique: bool = False,
    people: bool = False,
) -> Response:
    checked = pinned(site.workspace, project, conditions)
    scope = exporting.Scope(question, rows == "positives", own_rows, unique, people, checked)
    everything = everything or rows == "all"
    return download(exporting.export(site.workspace, project, file_format, everything, scope))


@router.get("/projects/{project_id}/answers")
def log(site: ThisSite, project: LeadProject, file_format: _Format = "csv") -> Response:
    return download(answer_log.export(site.workspace, project, file_format))
