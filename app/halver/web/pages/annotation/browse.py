"""Search results, the history and single documents. Any of them can be answered in place."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from halver.annotation import answers, history, reservations, undo
from halver.documents import lookup, row_filters, search
from halver.store import filters
from halver.web.pages.annotation.answer_form import AnswerForm, kind_and_value
from halver.web.pages.dependencies import PAGE_SIZE, Count, Me, MemberQuestion, RowId
from halver.web.pages.filter_form import FilterForm
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_Query = Annotated[str, Query(max_length=500)]


@router.get("/search")
def search_page(
    request: Request,
    site: ThisSite,
    user: Me,
    question: MemberQuestion,
    sent: FilterForm,
    q: _Query = "",
    start: Count = 0,
) -> Response:
    project = question.project
    with site.database.read() as session:
        columns = row_filters.columns_for(session, user, project)
        conditions = filters.checked(sent, columns)
        among = row_filters.rows_of(session, question, conditions)
        part = slice(start, start + PAGE_SIZE)
        (page, is_cut_short), total = search.browse(session, project, q, among, part)
        shown = {d.position: lookup.shown_cells(session, project, d) for d in page}
        entries = history.entries(session, question, user, page, request.state.is_lead)
    return render(
        request,
        "annotation/search.html",
        question=question,
        query=q.strip(),
        words=search.query_words(q),
        entries=entries,
        total=total,
        is_cut_short=is_cut_short,
        start=start,
        page_size=PAGE_SIZE,
        shown=shown,
        columns=columns,
        conditions=conditions,
        asked=[("q", q), *(pair for condition in conditions for pair in condition.items())],
    )


@router.get("/history")
def history_page(
    request: Request,
    site: ThisSite,
    user: Me,
    question: MemberQuestion,
    only: Annotated[str, Query(pattern=r"^\w*$")] = "",
    before: Count | None = None,
) -> Response:
    kind, value = kind_and_value(only) if only else (None, None)
    with site.database.read() as session:
        entries = history.latest(session, question, user, PAGE_SIZE + 1, before, kind, value)
    return render(
        request,
        "annotation/history.html",
        question=question,
        entries=entries[:PAGE_SIZE],
        has_more=len(entries) > PAGE_SIZE,
        only=only,
    )


@router.get("/documents/{position}")
def document_page(
    request: Request, site: ThisSite, user: Me, question: MemberQuestion, position: RowId
) -> Response:
    with site.database.read() as session:
        document = lookup.at(session, question.project, position)
        [entry] = history.entries(session, question, user, [document], request.state.is_lead)
    return render(request, "annotation/document.html", question=question, entry=entry)


@router.get("/documents/{position}/text")
def whole_text(
    request: Request, site: ThisSite, question: MemberQuestion, position: RowId, q: _Query = ""
) -> Response:
    with site.database.read() as session:
        text = lookup.at(session, question.project, position).text
    return render(
        request, "annotation/parts/whole_text.html", text=text, words=search.query_words(q)
    )


@router.post("/answers")
def answer(
    request: Request, site: ThisSite, user: Me, question: MemberQuestion, form: AnswerForm
) -> Response:
    problem = ""
    with site.database.write() as session:
        try:
            form.store(session, question, user)
        except answers.StaleAnswerError as error:
            problem = str(error)
        reservations.release(session, question, user)  # so that the next pick knows this answer
        document = lookup.at(session, question.project, form.position)
        [entry] = history.entries(session, question, user, [document], request.state.is_lead)
        last_act = undo.latest_id(session, question.project, user)
    context = {"entry": entry, "problem": problem, "beside": form.beside, "last_act": last_act}
    return render(request, "annotation/parts/entry_saved.html", question=question, **context)
