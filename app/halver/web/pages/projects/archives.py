"""Archives, and deleting, bringing back and purging a project."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.archives import archive
from halver.cleanup import deleting
from halver.errors import UserError
from halver.store.projects import Project
from halver.web import uploaded
from halver.web.pages.dependencies import LeadProject, Me, RowId
from halver.web.rendering import download, redirect, render
from halver.web.site import ThisSite

router = APIRouter()


@router.get("/projects/{project_id}/archive")
def download_archive(site: ThisSite, project: LeadProject) -> Response:
    return download(archive.export(site.workspace, project))


@router.get("/archives")
def archive_form(request: Request, site: ThisSite, user: Me) -> Response:
    uploaded.require_creator(site, user)
    return render(request, "projects/unarchive.html")


@router.post("/archives", max_body_size=uploaded.LARGEST_BODY)
async def open_archive(request: Request, site: ThisSite, user: Me) -> Response:
    await uploaded.archive(request, site, user)
    return redirect(request, "/")


@router.post("/projects/{project_id}/delete")
def delete(request: Request, site: ThisSite, project: LeadProject) -> Response:
    with site.database.write() as session:
        deleting.delete_project(session, project)
    return redirect(request, "/")


@router.post("/projects/{project_id}/undelete")
def bring_back(request: Request, site: ThisSite, user: Me, project_id: RowId) -> Response:
    with site.database.write() as session:
        project = deleting.require_deleted(session, user, session.get(Project, project_id))
        deleting.bring_back(session, project)
    return redirect(request, "/")


@router.post("/projects/{project_id}/purge")
def purge(
    request: Request,
    site: ThisSite,
    user: Me,
    project_id: RowId,
    name: Annotated[str, Form()] = "",
) -> Response:
    with site.database.read() as session:
        project = deleting.require_deleted(session, user, session.get(Project, project_id))
    if name.split() != project.name.split():
        raise UserError("That is not the project's name. Nothing was purged.")
    deleting.purge(site.workspace, project_id)
    return redirect(request, "/")
