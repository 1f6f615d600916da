"""References that came in twice, side by side."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.documents import merges
from halver.store.sources import Merge, MergeState
from halver.web.pages.dependencies import PAGE_SIZE, Count, LeadQuestion, RowId
from halver.web.rendering import redirect, render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}/merges")


@router.get("")
def review(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    state: MergeState = MergeState.OFFERED,
    start: Count = 0,
    lost: Count = 0,
) -> Response:
    with site.database.read() as session:
        found = merges.by_state(session, question.project)
        # From a position on, since rows leave the list as the lead works through it.
        rest = [merge for merge in found[state] if merge.position >= start]
        views = merges.views(session, question.project, rest[:PAGE_SIZE])
        likely = merges.likely(session, question.project, found[MergeState.OFFERED])
    return render(
        request,
        "documents/merges.html",
        question=question,
        state=state,
        found=found,
        likely=len(likely),
        views=views,
        start=start,
        has_more=len(rest) > PAGE_SIZE,
        lost=lost,
    )


@router.post("")
def merge_likely(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    _, lost = merges.merge_likely(site.workspace, question.project)
    return redirect(request, f"/questions/{question.id}/merges?state=merged&lost={lost}")


@router.post("/{position}")
def decide(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    position: RowId,
    state: Annotated[MergeState, Form()] = MergeState.MERGED,
    confirmed: Annotated[bool, Form()] = False,
) -> Response:
    project, lost, warning = question.project, 0, ""
    try:
        lost = merges.decide(site.workspace, project.id, [position], state, confirmed)
    except merges.OppositeLabelsError as error:
        warning = str(error)
    with site.database.read() as session:
        found = merges.by_state(session, project)
        likely = len(merges.likely(session, project, found[MergeState.OFFERED]))
        [view] = merges.views(session, project, [session.get_one(Merge, (project.id, position))])
    context = {"view": view, "lost": lost, "warning": warning, "found": found, "likely": likely}
    return render(request, "documents/parts/merge_saved.html", question=question, **context)
