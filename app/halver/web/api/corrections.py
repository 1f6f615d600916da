"""Removing rows and bringing them back, other text columns, and the order of dates."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from halver.dates import DateOrder
from halver.documents import date_orders, removal
from halver.importing.updating import text_change
from halver.results.audits import findings
from halver.store import documents
from halver.web.api.dependencies import Caller, LeadProject
from halver.web.api.uploads import Upload, described
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}", tags=["Data"])


class NamedFiles(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[int] = Field(default=[], description="By their `number` in `sources`.")


class NamedRows(NamedFiles):
    ids: list[str] = []


class TextColumns(NamedFiles):
    columns: list[str]


class DateAnswer(NamedFiles):
    column: str
    order: DateOrder


class ChangedRows(BaseModel):
    rows: int = Field(description="Those that were not so already.")


class RemovedIds(BaseModel):
    total: int
    ids: list[str]


@router.post("/remove")
def remove_rows(site: ThisSite, found: LeadProject, named: NamedRows) -> ChangedRows:
    """Their answers and ids stay. 409 while an audit is under way."""
    rows = removal.named(site.database, found, named.ids, named.files)
    findings.finish_answered(site.workspace, found)
    return ChangedRows(rows=removal.remove(site.workspace, found.id, rows))


@router.post("/restore")
def restore_rows(site: ThisSite, found: LeadProject, named: NamedRows) -> ChangedRows:
    rows = removal.named(site.database, found, named.ids, named.files)
    return ChangedRows(rows=removal.restore(site.workspace, found.id, rows))


@router.get("/removed")
def removed_rows(
    site: ThisSite,
    found: LeadProject,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> RemovedIds:
    with site.database.read() as session:
        positions = documents.removed(session, found)
        page = documents.at_positions(session, found, positions[offset:][:limit].tolist())
    return RemovedIds(total=len(positions), ids=[document.halver_id for document in page])


@router.put("/text-columns", status_code=202)
def change_text(site: ThisSite, user: Caller, found: LeadProject, wanted: TextColumns) -> Upload:
    """Without `files`, of every file. It runs as an import: ask for that until it is `done`."""
    findings.finish_answered(site.workspace, found)
    upload = text_change.begin(site.workspace, found.id, user, wanted.columns, wanted.files)
    return described(site, upload)


@router.get("/dates")
def open_dates(site: ThisSite, found: LeadProject) -> list[date_orders.DateQuestion]:
    """The files' columns whose dates could be day-first or month-first."""
    with site.database.read() as session:
        return date_orders.listed(session, found)


@router.put("/dates")
def settle_dates(
    site: ThisSite, found: LeadProject, given: DateAnswer
) -> list[date_orders.DateQuestion]:
    """Without `files`, for every file whose dates in that column leave the order open."""
    return date_orders.answer(site.workspace, found.id, given.column, given.order, given.files)
