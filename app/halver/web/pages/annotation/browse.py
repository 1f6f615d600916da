"""Single documents, which can be answered in place."""

from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from halver.annotation import answers, disputes, history, reservations
from halver.documents import citations, lookup, search_query
from halver.documents.sources import text_columns_of
from halver.formats.table import cell_text
from halver.store import documents
from halver.store.answers import LabelRow
from halver.store.columns.column import cell_in
from halver.web.pages.annotation.answer_form import AnswerForm
from halver.web.pages.dependencies import Me, MemberQuestion, RowId
from halver.web.rendering import is_htmx, render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_Query = Annotated[str, Query(max_length=500)]


@router.get("/documents/{position}")
def document_page(
    request: Request,
    site: ThisSite,
    user: Me,
    question: MemberQuestion,
    position: RowId,
    q: _Query = "",
) -> Response:
    """Beside the table, or as a page of its own."""
    project, is_lead = question.project, request.state.is_lead
    with site.database.read() as session:
        document = lookup.at(session, project, position)
        [entry] = history.entries(session, question, user, [document], is_lead)
        in_text = {*chain(*text_columns_of(session, project))}
        citation = citations.of(session, project, document)
        # A lead screens too, so a reference shows them no more than it shows anyone.
        visible = project.columns if is_lead and not citation else project.shown_columns
        cells = {c: cell_in(document.cells, c) for c in visible if c not in in_text}
        return render(
            request,
            "table/opened.html" if is_htmx(request) else "annotation/document.html",
            question=question,
            entry=entry,
            citation=citation,
            is_removed=position in documents.removed(session, project),
            is_beside=is_htmx(request),
            words=search_query.wanted_words(q),
            cells={column: cell for column, cell in cells.items() if cell_text(cell)},
            opinions=disputes.at(session, question, [position])[0].opinions if is_lead else [],
            label=session.get(LabelRow, (question.id, position)),
        )


@router.get("/documents/{position}/text")
def whole_text(
    request: Request, site: ThisSite, question: MemberQuestion, position: RowId, q: _Query = ""
) -> Response:
    with site.database.read() as session:
        text = lookup.at(session, question.project, position).text
    return render(
        request, "annotation/parts/whole_text.html", text=text, words=search_query.wanted_words(q)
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
    context = {"question": question, "entry": entry, "problem": problem}
    return render(request, "annotation/parts/entry_answer.html", **context)
