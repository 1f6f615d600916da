"""A systematic review's full texts, updates and PRISMA diagram."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from halver.documents import lookup
from halver.documents.review import attachments, new_search, reports
from halver.documents.review.reports import Outcome
from halver.projects import full_text_stage, questions
from halver.results.report import prisma
from halver.results.report.prisma import Flow
from halver.web import multipart, review_files, uploaded
from halver.web.api.dependencies import DocumentId, LeadQuestion, MemberQuestion
from halver.web.api.questions import KeyedSettings
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}", tags=["Reviews"])

_FILE = {"type": "string", "format": "binary"}


def _position(site: ThisSite, asked: MemberQuestion, halver_id: DocumentId) -> int:
    reports.require_stage(asked)
    with site.database.read() as session:
        return lookup.with_id(session, asked.project, halver_id).position


_Position = Annotated[int, Depends(_position)]


class SoughtReport(BaseModel):
    id: str
    title: str
    doi: str
    file: str | None = Field(description="The attached PDF's name.")
    not_retrieved: bool


class PlacedFile(BaseModel):
    file: str
    outcome: Outcome
    ids: list[str] = Field(description="The record that it is attached to, or may be of.")
    cause: str


class ReviewUpdate(BaseModel):
    earlier_files: int = Field(
        ge=0, description="How many files the previous version had, or 0 if this is no update."
    )


@router.post("/full-text-stage")
def add_full_text_stage(site: ThisSite, asked: LeadQuestion) -> KeyedSettings:
    """Adds a question that follows this one, with the usual reasons, unless there is one."""
    with site.database.write() as session:
        return KeyedSettings.of(full_text_stage.add(session, asked))


@router.get("/full-texts")
def list_full_texts(site: ThisSite, asked: MemberQuestion) -> list[SoughtReport]:
    with site.database.read() as session:
        return [
            SoughtReport(
                id=record.id,
                title=record.title,
                doi=record.doi,
                file=found.file_name if found else None,
                not_retrieved=found is not None and not found.has_file,
            )
            for record, found in reports.listed(session, asked)
        ]


@router.post(
    "/full-texts",
    max_body_size=uploaded.LARGEST_BODY,
    openapi_extra=multipart.described({"type": "array", "items": _FILE}),
)
async def attach_many(request: Request, site: ThisSite, asked: MemberQuestion) -> list[PlacedFile]:
    """Matches each PDF by the DOI or title in its name or on its first page."""
    return [
        PlacedFile(file=file, outcome=outcome, ids=[each.id for each in records], cause=cause)
        for file, outcome, records, cause in await review_files.many_pdfs(request, site, asked)
    ]


@router.put(
    "/full-texts/{id:path}",
    status_code=204,
    max_body_size=review_files.LARGEST_PDF_BODY,
    openapi_extra=multipart.described(_FILE),
)
async def attach(request: Request, site: ThisSite, asked: MemberQuestion, at: _Position) -> None:
    """Replaces the PDF that the record has."""
    await review_files.one_pdf(request, site, asked, at)


@router.get("/full-texts/{id:path}", response_class=StreamingResponse)
def download_pdf(site: ThisSite, asked: MemberQuestion, at: _Position) -> Response:
    return review_files.pdf(site, asked, at)


@router.delete("/full-texts/{id:path}", status_code=204)
def remove_pdf(site: ThisSite, asked: MemberQuestion, at: _Position) -> None:
    with site.database.write() as session:
        attachments.remove(session, asked.project, at)


@router.put("/not-retrieved/{id:path}", status_code=204)
def mark_not_retrieved(site: ThisSite, asked: MemberQuestion, at: _Position) -> None:
    """Nobody is asked about it until the mark is deleted or a PDF is attached."""
    with site.database.write() as session:
        attachments.mark_not_retrieved(session, asked, at)


@router.delete("/not-retrieved/{id:path}", status_code=204)
def unmark(site: ThisSite, asked: MemberQuestion, at: _Position) -> None:
    with site.database.write() as session:
        attachments.unmark(session, asked.project, at)


@router.get("/update")
def get_update(site: ThisSite, asked: LeadQuestion) -> ReviewUpdate:
    with site.database.read() as session:
        return ReviewUpdate(earlier_files=new_search.earlier_files(session, asked))


@router.put("/update", status_code=204)
def set_update(site: ThisSite, asked: LeadQuestion, update: ReviewUpdate) -> None:
    """The later files are then a new search, and only its new records are asked."""
    with site.database.write() as session:
        new_search.begin_after(session, questions.locked(session, asked), update.earlier_files)


@router.get("/prisma")
def prisma_counts(site: ThisSite, asked: LeadQuestion) -> Flow:
    return prisma.flow(site.workspace, asked)


@router.get("/prisma.svg", response_class=StreamingResponse)
def prisma_diagram(site: ThisSite, asked: LeadQuestion) -> Response:
    return review_files.diagram(site, asked)
