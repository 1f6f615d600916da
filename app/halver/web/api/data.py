"""A project's source files, columns, merges and filters."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, Field

from halver.documents import copies, lookup, merges, row_filters, sources
from halver.results.table.columns import pinned
from halver.store.sources import MergeState
from halver.web.api.dependencies import DocumentId, LeadProject, LeadQuestion
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}", tags=["Data"])


class Columns(BaseModel):
    columns: list[str]
    shown: list[str] = Field(description="Those that annotators see beside the text.")


class Regrouped(BaseModel):
    lost_labels: int = Field(description="Rows that had a label through a copy, and lost it.")


class Covered(BaseModel):
    documents: int


@router.get("/sources")
def source_files(site: ThisSite, found: LeadProject) -> list[sources.FileCounts]:
    with site.database.read() as session:
        return sources.by_file(session, found)


@router.get("/columns")
def columns(found: LeadProject) -> Columns:
    return Columns(columns=found.columns, shown=found.shown_columns)


@router.put("/columns")
def show_columns(
    site: ThisSite,
    found: LeadProject,
    shown: Annotated[list[str], Body()],
    drop_labels: Annotated[bool, Body()] = False,
) -> Regrouped:
    """409 where rows would lose the label that they have through a copy, unless `drop_labels`."""
    return Regrouped(lost_labels=copies.show_columns(site.workspace, found.id, shown, drop_labels))


@router.get("/merges")
def list_merges(
    site: ThisSite,
    found: LeadProject,
    state: MergeState = MergeState.OFFERED,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> list[merges.MergeView]:
    """References that seem to repeat an earlier one."""
    with site.database.read() as session:
        page = merges.page(session, found, state, limit, skip=offset)
        return merges.views(session, found, page)


@router.post("/merges")
def merge_likely(site: ThisSite, found: LeadProject) -> Regrouped:
    """Take every sure offer whose labels agree."""
    return Regrouped(lost_labels=merges.merge_likely(site.workspace, found)[1])


@router.put("/merges/{id:path}")
def decide_merge(
    site: ThisSite,
    found: LeadProject,
    halver_id: DocumentId,
    state: Annotated[MergeState, Body()],
    drop_labels: Annotated[bool, Body()] = False,
) -> Regrouped:
    """`id` is that of the `later` row. `apart` undoes a merge.

    409 where the two have different labels, unless `drop_labels`.
    """
    with site.database.read() as session:
        position = lookup.with_id(session, found, halver_id).position
    return Regrouped(
        lost_labels=merges.decide(site.workspace, found.id, [position], state, drop_labels)
    )


@router.put("/questions/{question}/filter")
def limit_question(
    site: ThisSite,
    found: LeadQuestion,
    where: Annotated[list[str], Body(embed=True, examples=[["year>=2020", "source=web"]])],
) -> Covered:
    """Ask only about the rows that meet the conditions. An empty list means every row."""
    conditions = pinned(site.workspace, found.project, where, found)
    return Covered(documents=row_filters.limit(site.database, found, conditions))
