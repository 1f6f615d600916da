"""The lead's view of a question."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.annotation import labels
from halver.learning.stopping.recall import TRUSTS
from halver.projects import readiness
from halver.results import question_status, suspected_errors, targets, text_models
from halver.results.export import exporting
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
        question_status=question_status.of(site.workspace, question),
        export=exporting.defaults(site.workspace, question.project),
        features=readiness.of_features(site.workspace, question.project),
        trusts=TRUSTS,
    )


@router.get("/suspected-errors")
def label_errors(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    suspected = suspected_errors.listed(site.workspace, question)
    return render(
        request, "results/parts/suspected_errors.html", question=question, suspected=suspected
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
