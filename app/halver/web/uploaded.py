"""The uploads of documents and archives, which the pages and the API share."""

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from halver.accounts import access
from halver.archives.unarchive import unarchive_upload
from halver.formats.limits import MAX_FILE_BYTES
from halver.formats.options import ReadOptions
from halver.importing import intake
from halver.store.imports import Import
from halver.store.people import User
from halver.store.projects import Project
from halver.web import multipart
from halver.web.site import Site

MOST_FILES = 50_000
LARGEST_BODY = MAX_FILE_BYTES + 400 * MOST_FILES  # each comes with its name


async def documents(
    request: Request,
    site: Site,
    user: User,
    project: Project | None,
    keeps_unreadable: bool = False,
) -> Import:
    """For a project that the user leads, or for a new one."""
    if project is None:
        await run_in_threadpool(require_creator, site, user)
    async with multipart.form(request, MOST_FILES) as (files, fields):
        options = ReadOptions.from_form(fields)
        return await run_in_threadpool(
            intake.receive, site.workspace, user, files, project, options, keeps_unreadable
        )


async def archive(request: Request, site: Site, user: User) -> Project:
    await run_in_threadpool(require_creator, site, user)
    async with multipart.form(request, 1) as ([(_, content)], fields):
        name, same_people = fields.get("name", "").strip(), fields.get("same_people") == "true"
        return await run_in_threadpool(
            unarchive_upload, site.workspace, content, user, name, same_people
        )


def require_creator(site: Site, user: User) -> None:
    with site.database.read() as session:
        access.require_creator(session, user)
