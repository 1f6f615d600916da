"""The lead's view of a question."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.annotation import labels
from halver.documents import row_filters
from halver.learning.stopping.recall import TRUSTS
from halver.projects import readiness
from halver.results import question_status, targets, text_models
from halver.results.export import answer_log, exporting
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import download, redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}")


@router.get("")
def overview(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    return render(
        request,
        "results/overview.html",
        question=question,
        status=question_status.of(site.workspace, question, wait=False),
        export=exporting.defaults(site.workspace, question.project),
        features=readiness.of_features(site.workspace, question.project),
        trusts=TRUSTS,
    )


@router.get("/status")
def status(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    """The page's first sentence, where that needs slow fits."""
    found = question_status.of(site.workspace, question)
    return render(request, "results/parts/status.html", question=question, status=found)


@router.get("/export")
def export_choices(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    with site.database.read() as session:
        rows = row_filters.rows_of(session, question, [])
    return render(
        request,
        "results/export.html",
        question=question,
        covered=question.project.document_count if rows is None else len(rows),
        export=exporting.defaults(site.workspace, question.project),
        log_writers=answer_log.FORMATS,
    )


@router.post("/recall-target")
def set_recall_target(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    percent: Annotated[float, Form(ge=50, le=100)],
    trust: Annotated[str, Form()],
    seen: Seen = "",
) -> Response:
    with site.database.write() as session:
        labels.lock(session, question)
        present = targets.of(session, question)
        refuse_if_changed(seen, [present.recall, present.trust])
        targets.change(session, question, targets.TargetSettings(recall=percent / 100, trust=trust))
    return redirect(request, f"/questions/{question.id}")


@router.get("/model")
def model_file(
    site: ThisSite,
    question: LeadQuestion,
    audit: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
) -> Response:
    return download(text_models.download(site.workspace, question, audit))
