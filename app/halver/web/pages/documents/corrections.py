"""Putting a mistake right: removed rows, other text columns, and the order of dates."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.dates import DateOrder
from halver.documents import date_orders, removal, sources
from halver.importing.updating import text_change
from halver.results.audits import findings
from halver.store import documents
from halver.web.pages.dependencies import LeadQuestion, Me
from halver.web.rendering import redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}")

_LISTED = 100
_Ids = Annotated[list[str], Form(default_factory=list)]
_Files = Annotated[list[int], Form(alias="file", default_factory=list)]


@router.post("/remove")
def remove(
    request: Request, site: ThisSite, question: LeadQuestion, ids: _Ids, files: _Files
) -> Response:
    rows = removal.named(site.database, question.project, ids, files)
    findings.finish_answered(site.workspace, question.project)
    count = removal.remove(site.workspace, question.project_id, rows)
    return redirect(request, f"/questions/{question.id}/data?saved=removed&rows={count}")


@router.post("/restore")
def restore(
    request: Request, site: ThisSite, question: LeadQuestion, ids: _Ids, files: _Files
) -> Response:
    rows = removal.named(site.database, question.project, ids, files)
    count = removal.restore(site.workspace, question.project_id, rows)
    return redirect(request, f"/questions/{question.id}/data?saved=restored&rows={count}")


@router.get("/removed")
def removed(
    request: Request, site: ThisSite, question: LeadQuestion, start: Annotated[int, Query(ge=0)] = 0
) -> Response:
    with site.database.read() as session:
        positions = documents.removed(session, question.project)
        page = positions[start : start + _LISTED].tolist()
        return render(
            request,
            "documents/removed.html",
            question=question,
            listed=documents.at_positions(session, question.project, page),
            total=len(positions),
            start=start,
            step=_LISTED,
        )


@router.post("/text-columns")
def change_text(
    request: Request,
    site: ThisSite,
    user: Me,
    question: LeadQuestion,
    files: _Files,
    text: Annotated[list[str], Form(default_factory=list)],
    seen: Seen = "",
) -> Response:
    with site.database.read() as session:
        for number in files:
            file = sources.numbered(session, question.project, number)
            refuse_if_changed(seen, file.text_columns)
    findings.finish_answered(site.workspace, question.project)
    upload = text_change.begin(site.workspace, question.project_id, user, text, files)
    return redirect(request, f"/uploads/{upload.id}")


@router.get("/dates")
def dates(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    """Apart from the Data page, since it may read a whole column."""
    with site.database.read() as session:
        asked = date_orders.listed(session, question.project)
    return render(request, "documents/parts/date_questions.html", question=question, asked=asked)


@router.post("/dates")
def answer_dates(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    column: Annotated[str, Form()],
    order: Annotated[DateOrder, Form()],
    files: _Files,
) -> Response:
    date_orders.answer(site.workspace, question.project_id, column, order, files)
    return redirect(request, f"/questions/{question.id}/data?saved=dates")
