"""Archives, and deleting, bringing back and purging a project."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from halver.archives import archive
from halver.cleanup import deleting
from halver.projects import projects
from halver.web import multipart, uploaded
from halver.web.api.dependencies import Caller, LeadProject
from halver.web.rendering import download
from halver.web.site import ThisSite

router = APIRouter(tags=["Archives"])

_FORM = multipart.described({"type": "string", "format": "binary"}, "name", "same_people")


class Opened(BaseModel):
    project: str
    documents: int


@router.get("/projects/{project}/archive", response_class=StreamingResponse)
def download_archive(site: ThisSite, found: LeadProject) -> Response:
    return download(archive.export(site.workspace, found))


@router.post("/archives", status_code=201, max_body_size=uploaded.LARGEST_BODY, openapi_extra=_FORM)
async def open_archive(request: Request, site: ThisSite, user: Caller) -> Opened:
    """Make a new project of an archive. Its only member is the caller."""
    project = await uploaded.archive(request, site, user)
    return Opened(project=project.name, documents=project.document_count)


@router.delete("/projects/{project}", status_code=204)
def delete(site: ThisSite, found: LeadProject) -> None:
    """It can be brought back until it is purged."""
    with site.database.write() as session:
        deleting.delete_project(session, found)


@router.post("/projects/{project}/undelete", status_code=204)
def bring_back(site: ThisSite, user: Caller, project: str) -> None:
    with site.database.write() as session:
        found = deleting.require_deleted(session, user, projects.find(session, project))
        deleting.bring_back(session, found)


@router.post("/projects/{project}/purge", status_code=204)
def purge(site: ThisSite, user: Caller, project: str) -> None:
    """Remove a deleted project for good."""
    with site.database.read() as session:
        found = deleting.require_deleted(session, user, projects.find(session, project))
    deleting.purge(site.workspace, found.id)
