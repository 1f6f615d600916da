"""Reads uploaded files by hand, since FastAPI would take in a body before checking who sent it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, BinaryIO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from halver.accounts import access
from halver.archives.unarchive import unarchive_upload
from halver.errors import UserError
from halver.formats.limits import MAX_FILE_BYTES
from halver.formats.options import ReadOptions
from halver.importing import intake
from halver.store.imports import Import
from halver.store.people import User
from halver.store.projects import Project
from halver.web.site import Site

LARGEST_BODY = MAX_FILE_BYTES + 65_536


async def documents(request: Request, site: Site, user: User, project: Project | None) -> Import:
    """For a project that the user leads, or for a new one."""
    if project is None:
        await run_in_threadpool(require_creator, site, user)
    async with form(request, intake.MOST_FILES) as (files, fields):
        options = ReadOptions.from_form(fields)
        return await run_in_threadpool(
            intake.receive, site.workspace, user, files, project, options
        )


async def archive(request: Request, site: Site, user: User) -> Project:
    await run_in_threadpool(require_creator, site, user)
    async with form(request, 1) as ([(_, content)], fields):
        name, same_people = fields.get("name", "").strip(), fields.get("same_people") == "true"
        return await run_in_threadpool(
            unarchive_upload, site.workspace, content, user, name, same_people
        )


def require_creator(site: Site, user: User) -> None:
    with site.database.read() as session:
        access.require_creator(session, user)


def described(file: dict[str, Any], *fields: str) -> dict[str, Any]:
    """The form as the API reference shows it."""
    properties = {"file": file} | {name: {"type": "string"} for name in fields}
    schema = {"type": "object", "required": ["file"], "properties": properties}
    return {"requestBody": {"content": {"multipart/form-data": {"schema": schema}}}}


@asynccontextmanager
async def form(
    request: Request, most_files: int
) -> AsyncIterator[tuple[list[tuple[str, BinaryIO]], dict[str, str]]]:
    async with request.form(max_files=most_files) as given:
        sent = [file for file in given.getlist("file") if isinstance(file, UploadFile)]
        if not sent:
            raise UserError("Choose a file first.")
        fields = {name: value for name, value in given.items() if isinstance(value, str)}
        yield [(file.filename or "", file.file) for file in sent], fields
