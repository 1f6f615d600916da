"""The Documents table, with its export and its labels given at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Form, Query, Request, Response

from halver.annotation import batch_labels, labels, reservations
from halver.documents import removal, search, search_query
from halver.errors import ConflictError, ForbiddenError, UserError
from halver.results.audits import findings
from halver.results.export import exporting
from halver.results.table import listing
from halver.results.table.columns import TableColumns
from halver.store.classes import NO
from halver.store.columns import row_sets
from halver.store.people import User
from halver.store.projects import Question
from halver.web.pages.annotation import table_view
from halver.web.pages.annotation.answer_form import check_classes
from halver.web.pages.annotation.table_address import TableAddress
from halver.web.pages.annotation.table_view import ROWS, TableView
from halver.web.pages.dependencies import LeadQuestion, Me, MemberQuestion, RowId
from halver.web.pages.filter_form import FilterForm
from halver.web.rendering import download, redirect, render
from halver.web.site import Site, ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_Address = Annotated[TableAddress, Query()]
_PATIENCE_SECONDS = 0.5
_LISTED_BATCHES = 20


@contextmanager
def _view(
    site: Site, user: User, question: Question, address: TableAddress, is_quick: bool = True
) -> Iterator[TableView]:
    with site.database.read() as session:
        patience = _PATIENCE_SECONDS if is_quick else None
        columns = TableColumns(site.workspace, session, question.project, user, patience)
        yield TableView(columns, question, address)


@router.get("/documents")
def table_page(
    request: Request,
    site: ThisSite,
    user: Me,
    question: MemberQuestion,
    address: _Address,
    added: FilterForm,
) -> Response:
    if added:
        where = [*address.where, *("".join(condition.values()) for condition in added)]
        return redirect(request, f"/questions/{question.id}/documents{address.link(where=where)}")
    with _view(site, user, question, address) as view:
        context: dict[str, Any] = {"question": question, "address": address, "view": view}
        try:
            context |= _contents(view)
        except ForbiddenError:
            raise
        except UserError as error:  # such as an old bookmark, which can be mended on the page
            return render(request, "table/page.html", 422, **context, problem=str(error))
        return render(request, "table/page.html", **context, problem="")


def _contents(view: TableView) -> dict[str, Any]:
    columns, question, address = view.columns, view.question, view.address
    verdicts = columns.verdicts(question) if columns.is_lead else None
    found, beside = view.found(), view.beside()
    start = min(address.start, max(0, len(found.rows) - 1) // ROWS * ROWS)
    past = batch_labels.latest(columns.session, question, _LISTED_BATCHES) if verdicts else []
    return {
        "found": found,
        "duplicates": listing.count_duplicates(columns, found),
        "removed": view.count_removed(),
        "start": start,
        "page_size": ROWS,
        "rows": view.rows(found.page(start, ROWS), beside),
        "beside": beside,
        "words": search_query.wanted_words(address.q),
        "verdicts": verdicts,
        "batches": past,
        "digest": table_view.digest(found),
        "most_at_once": batch_labels.MOST_AT_ONCE,
        "most_ranked": search.MOST_RANKED,
    }


@router.get("/table-export")
def export(
    request: Request, site: ThisSite, user: Me, question: LeadQuestion, address: _Address
) -> Response:
    project = question.project
    flags = np.zeros(project.document_count, bool)
    with _view(site, user, question, address, is_quick=False) as view:
        flags[view.found().rows] = True
    rows = [{"rows": row_sets.packed(flags)}]
    scope = exporting.Scope(question.key, conditions=rows, is_blind=True)
    file_format = request.query_params.get("format", "csv")
    return download(exporting.export(site.workspace, project, file_format, True, scope))


@router.post("/batches")
def label_at_once(
    request: Request,
    site: ThisSite,
    user: Me,
    question: LeadQuestion,
    address: _Address,
    value: Annotated[str, Form()] = "",
    reason: Annotated[str | None, Form()] = None,
    classes: Annotated[str, Form()] = "",
    position: Annotated[list[int] | None, Form()] = None,
    all_of: Annotated[str, Form()] = "",
) -> Response:
    positions = _all_of(site, user, question, address, all_of) if all_of else position or []
    with site.database.write() as session:
        labels.lock(session, question)
        check_classes(question, classes)
        done = batch_labels.give(
            session, question, user, positions, NO if reason else value, reason
        )
        reservations.release(session, question, user)  # so that the next pick knows these labels
    link = address.link(start=address.start or None, **done._asdict())
    return redirect(request, f"/questions/{question.id}/documents{link}")


@router.post("/remove-selected")
def remove_selected(
    request: Request,
    site: ThisSite,
    user: Me,
    question: LeadQuestion,
    address: _Address,
    position: Annotated[list[int] | None, Form()] = None,
    all_of: Annotated[str, Form()] = "",
) -> Response:
    positions = _all_of(site, user, question, address, all_of) if all_of else position or []
    findings.finish_answered(site.workspace, question.project)
    removal.remove(site.workspace, question.project_id, positions)
    link = address.link(start=address.start or None)
    return redirect(request, f"/questions/{question.id}/documents{link}")


def _all_of(
    site: Site, user: User, question: Question, address: TableAddress, digest: str
) -> list[int]:
    """`digest` is that of the rows that matched when the page was drawn."""
    with _view(site, user, question, address) as view:
        found = view.found()
    if table_view.digest(found) != digest:
        raise ConflictError(
            "Nothing was changed, because other documents match now than when this page was "
            "opened. Reload it, and look again."
        )
    return list(found.rows.tolist())


@router.post("/batches/{batch}/undo")
def undo_batch(
    request: Request,
    site: ThisSite,
    user: Me,
    question: LeadQuestion,
    address: _Address,
    batch: RowId,
) -> Response:
    with site.database.write() as session:
        batch_labels.undo(session, question, user, batch)
    return redirect(request, f"/questions/{question.id}/documents{address.link(undone=1)}")
