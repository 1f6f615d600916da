"""The PRISMA diagram, and what a lead sets about a review's stages."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from markupsafe import Markup

from halver.documents import merges, sources
from halver.documents.review import new_search
from halver.projects import full_text_stage, questions
from halver.results.report import flow_diagram, prisma
from halver.store.sources import MergeState
from halver.web import review_files
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}")


@router.get("/prisma")
def show(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    """The page, or the Overview's card."""
    flow = prisma.flow(site.workspace, question)
    with site.database.read() as session:
        screening, full = prisma.stages_of(session, question)
        unmerged = merges.counts(session, question.project).by_state[MergeState.OFFERED]
    return render(
        request,
        "review/parts/flow_card.html" if is_htmx(request) else "review/prisma.html",
        question=question,
        screening=screening,
        full=full,
        flow=flow,
        unmerged=unmerged,
        diagram=Markup(flow_diagram.svg(flow)),
    )


@router.get("/prisma.svg")
def download_diagram(site: ThisSite, question: LeadQuestion) -> Response:
    return review_files.diagram(site, question)


@router.post("/full-text-stage")
def add_stage(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    with site.database.write() as session:
        stage = full_text_stage.add(session, question)
    return redirect(request, f"/questions/{stage.id}/full-texts")


@router.get("/update")
def show_update(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    with site.database.read() as session:
        files = sources.by_file(session, question.project)
        earlier = new_search.earlier_files(session, question)
    return render(
        request, "review/parts/update.html", question=question, files=files, earlier=earlier
    )


@router.post("/update")
def set_update(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    earlier_files: Annotated[int, Form(ge=0)],
    seen: Seen = "",
) -> Response:
    with site.database.write() as session:
        question = questions.locked(session, asked)
        refuse_if_changed(seen, question.update_position)
        new_search.begin_after(session, question, earlier_files)
    return redirect(request, f"/questions/{asked.id}/prisma")
