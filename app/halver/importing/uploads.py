"""Keeps uploaded files from their preview until their import has ended."""

import json
import shutil
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from filelock import FileLock
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from halver.accounts import access
from halver.errors import NotFoundError
from halver.formats.gathering.gather import gather
from halver.formats.options import ReadOptions
from halver.importing.plan import ImportPlan
from halver.store.base import now, random_name
from halver.store.file_locks import is_taken
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Project, Role
from halver.workspace import Workspace

KEPT_FOR = timedelta(days=1)
GONE = "This upload is no longer here. Please upload the file again."
_LEFT_OUT = "left-out.json"


def folder_of(workspace: Workspace, import_id: str) -> Path:
    return workspace.settings.folder("uploads") / import_id


def file_of(workspace: Workspace, import_id: str, number: int) -> Path:
    return folder_of(workspace, import_id) / f"file-{number}"


def lock_of(workspace: Workspace, import_id: str) -> FileLock:
    """Held by the process that is running the import."""
    return FileLock(workspace.settings.folder("uploads", import_id) / "lock", is_singleton=True)


def is_attended(workspace: Workspace, import_id: str) -> bool:
    return is_taken(lock_of(workspace, import_id))


def readable(file_name: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in file_name)[-255:]


def new(file_names: Sequence[str], user: User | None = None) -> Import:
    names = [readable(name) for name in file_names]
    return Import(id=random_name(), file_names=names, user_id=user.id if user else None)


def keep(workspace: Workspace, upload: Import, number: int, content: BinaryIO) -> None:
    workspace.settings.folder("uploads", upload.id)
    with file_of(workspace, upload.id, number).open("wb") as copy:
        shutil.copyfileobj(content, copy)


def keep_gathered(
    workspace: Workspace,
    upload: Import,
    files: Iterable[tuple[str, BinaryIO]],
    options: ReadOptions,
) -> None:
    """Keep each table as a file and all documents as one more, and give the upload their names."""
    with TemporaryDirectory(dir=workspace.settings.folder("uploads", upload.id)) as scratch:
        given = []
        for number, (name, content) in enumerate(files):
            with (path := Path(scratch, str(number))).open("wb") as copy:
                shutil.copyfileobj(content, copy)
            given.append((name, path))
        found = gather(given, Path(scratch), options)
        for number, (_, path) in enumerate(found.files):
            path.rename(file_of(workspace, upload.id, number))
    upload.file_names = [readable(name) for name, _ in found.files]
    (folder_of(workspace, upload.id) / _LEFT_OUT).write_text(json.dumps(found.notes))


def left_out(workspace: Workspace, import_id: str) -> list[str]:
    """The notes on files that were not kept."""
    path = folder_of(workspace, import_id) / _LEFT_OUT
    return list(json.loads(path.read_text())) if path.exists() else []


def discard(workspace: Workspace, import_id: str) -> None:
    shutil.rmtree(folder_of(workspace, import_id), ignore_errors=True)


def owned_by(session: Session, user: User, import_id: str, for_update: bool = False) -> Import:
    """Only for whoever uploaded it, and only while they lead its project."""
    upload = session.get(Import, import_id, with_for_update=for_update)
    if upload is None or upload.user_id != user.id:
        raise NotFoundError(GONE)
    if upload.project_id is not None:
        access.require(session, user, session.get(Project, upload.project_id), Role.LEAD)
    return upload


def start(session: Session, upload: Import, project: Project, plan: ImportPlan) -> None:
    upload.project_id, upload.state = project.id, ImportState.RUNNING
    upload.plan, upload.messages = plan.model_dump(), []
    session.add(upload)


def of_project(session: Session, project: Project) -> list[Import]:
    query = select(Import).filter_by(project_id=project.id).order_by(Import.created_at.desc())
    return list(session.scalars(query.where(Import.state != ImportState.PREVIEW)))


def discard_abandoned(workspace: Workspace) -> None:
    with workspace.database.write() as session:
        previews = delete(Import).filter_by(state=ImportState.PREVIEW)
        session.execute(previews.where(Import.created_at < now() - KEPT_FOR))
        running = set(session.scalars(select(Import.id).filter_by(state=ImportState.RUNNING)))
    for folder in workspace.settings.folder("uploads").iterdir():
        if folder.name not in running and folder.stat().st_mtime < (now() - KEPT_FOR).timestamp():
            discard(workspace, folder.name)
