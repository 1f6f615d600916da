"""The first page: the user's projects, and the way to a new one."""

from fastapi import APIRouter, Request, Response

from halver.accounts import access
from halver.annotation import progress
from halver.cleanup import deleting
from halver.importing import example
from halver.projects import projects, questions
from halver.store import documents
from halver.store.projects import Role
from halver.web.pages.dependencies import Me
from halver.web.rendering import redirect, render
from halver.web.site import ThisSite

router = APIRouter()


@router.get("/")
def home(request: Request, site: ThisSite, user: Me) -> Response:
    with site.database.read() as session:
        listed = []
        for project in projects.visible_to(session, user):
            leads = access.role_in(session, user, project) is Role.LEAD
            tallies = [
                (q, progress.tally(session, q) if leads else progress.own_tally(session, q, user))
                for q in questions.visible(session, project, leads)
            ]
            listed.append((project, documents.remaining_count(session, project), leads, tallies))
        may_create = access.may_create_projects(session, user)
        deleted = deleting.deleted_for(session, user)
    return render(
        request, "projects/home.html", projects=listed, deleted=deleted, may_create=may_create
    )


@router.post("/example")
def start_example(request: Request, site: ThisSite, user: Me) -> Response:
    return redirect(request, f"/uploads/{example.start(site.workspace, user).id}")
