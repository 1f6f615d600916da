"""References that came in twice, side by side."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.documents import merges
from halver.projects import questions
from halver.store.sources import Merge, MergeState
from halver.web.pages.dependencies import PAGE_SIZE, Count, LeadQuestion, RowId
from halver.web.pages.documents import comparison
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
    taken: Count | None = None,
) -> Response:
    with site.database.read() as session:
        # From a position on, since rows leave the list as the lead works through it.
        rest = merges.page(session, question.project, state, PAGE_SIZE + 1, start)
        views = merges.views(session, question.project, rest[:PAGE_SIZE])
        counts = merges.counts(session, question.project)
        asked = questions.of_project(session, question.project)
    return render(
        request,
        "documents/merges.html",
        question=question,
        state=state,
        counts=counts,
        asked=asked,
        taken=taken,
        compared=comparison.rows,
        views=views,
        start=start,
        has_more=len(rest) > PAGE_SIZE,
        lost=lost,
    )


@router.post("")
def merge_likely(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    taken, lost = merges.merge_likely(site.workspace, question.project)
    return redirect(request, f"/questions/{question.id}/merges?taken={taken}&lost={lost}")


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
        counts, asked = merges.counts(session, project), questions.of_project(session, project)
        [view] = merges.views(session, project, [session.get_one(Merge, (project.id, position))])
    context: dict[str, object] = {"view": view, "lost": lost, "warning": warning, "counts": counts}
    context |= {"compared": comparison.rows, "asked": asked}
    return render(request, "documents/parts/merge_saved.html", question=question, **context)
