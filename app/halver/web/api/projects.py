"""A project's state, documents and export."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from halver.formats.writers import WRITERS
from halver.projects import readiness
from halver.results.export import answer_log, exporting
from halver.results.table import columns, listing
from halver.results.table.columns import TableColumns
from halver.results.table.listing import DocumentQuery
from halver.store import documents
from halver.web.api.dependencies import Caller, LeadProject, MemberProject
from halver.web.rendering import download
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}", tags=["Projects"])

_Format = Annotated[str, Query(alias="format", description=f"One of {', '.join(WRITERS)}.")]
_Where = Annotated[
    list[str] | None, Query(description="Conditions such as `source=web` or `year>=2020`.")
]


class ProjectState(BaseModel):
    documents: int
    busy: bool = Field(description="True while an import, features or embeddings are under way.")


class ShownDocument(BaseModel):
    id: str
    text: str


class DocumentPage(BaseModel):
    documents: list[ShownDocument]
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.")
    is_cut_short: bool = Field(
        description="A search ranks only its first 1,000 matches, and the others follow in upload "
        "order. `like` and `about` give at most 1,000."
    )
    total: int


class PageQuery(DocumentQuery):
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=1000)


@router.get("")
def project_state(site: ThisSite, found: MemberProject) -> ProjectState:
    documents, busy = readiness.count_and_busy(site.workspace, found)
    return ProjectState(documents=documents, busy=busy)


@router.get("/documents")
def list_documents(
    site: ThisSite, user: Caller, found: MemberProject, query: Annotated[PageQuery, Query()]
) -> DocumentPage:
    """In upload order, or best first for a search, with the text that an annotator is shown."""
    with site.database.read() as session:
        listed = listing.find(TableColumns(site.workspace, session, found, user), query)
        page = documents.at_positions(session, found, listed.page(query.offset, query.limit))
    stop = query.offset + query.limit
    return DocumentPage(
        documents=[ShownDocument(id=each.halver_id, text=each.text) for each in page],
        next_offset=stop if stop < len(listed.rows) else None,
        is_cut_short=listed.is_cut_short,
        total=len(listed.rows),
    )


@router.get("/export", response_class=StreamingResponse)
def export(
    site: ThisSite,
    found: LeadProject,
    file_format: _Format = "csv",
    everything: Annotated[bool, Query(alias="all")] = False,
    positives: bool = False,
    own_rows: Annotated[bool, Query(description="Only rows within the question's limit.")] = False,
    question: Annotated[
        str | None, Query(description="For `positives`, `own_rows` and RIS.")
    ] = None,
    unique: Annotated[bool, Query(description="Leave out duplicates.")] = False,
    people: Annotated[bool, Query(description="Add each person's answer.")] = False,
    where: _Where = None,
) -> Response:
    """The same file as `halver export` writes."""
    conditions = columns.pinned(site.workspace, found, where or [])
    scope = exporting.Scope(question, positives, own_rows, unique, people, conditions)
    return download(exporting.export(site.workspace, found, file_format, everything, scope))


@router.get("/answers", response_class=StreamingResponse)
def log_of_answers(site: ThisSite, found: LeadProject, file_format: _Format = "csv") -> Response:
    """Every answer, correction and undo, with who, when and how long. Not as RIS."""
    return download(answer_log.export(site.workspace, found, file_format))
