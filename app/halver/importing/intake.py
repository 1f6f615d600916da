"""Receives files from a page or the API, and queues their import."""

from collections.abc import Iterable
from typing import BinaryIO

from sqlalchemy import select

from halver.accounts import access
from halver.formats.options import ReadOptions
from halver.importing import existing_labels, uploads
from halver.importing.opened import naming
from halver.importing.plan import ImportPlan
from halver.importing.previews import Previews
from halver.projects import projects
from halver.projects.questions import QuestionSettings
from halver.store.base import now
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Project
from halver.workspace import Workspace


def receive(
    workspace: Workspace,
    user: User,
    files: Iterable[tuple[str, BinaryIO]],
    project: Project | None = None,
    options: ReadOptions | None = None,
    keeps_unreadable: bool = False,
) -> Import:
    """Keep named files for their preview. A table that cannot be read is an error, or is kept."""
    upload, options = uploads.new([], user), options or ReadOptions()
    upload.project_id = project.id if project else None
    try:
        uploads.keep_gathered(workspace, upload, files, options)
        previews = Previews(workspace, upload)
        read = previews.attempt if keeps_unreadable else previews.read
        for number, name in enumerate(upload.file_names):
            with naming(name, len(upload.file_names)):
                read(number, options)
        with workspace.database.write() as session:
            session.add(upload)
    except Exception:
        uploads.discard(workspace, upload.id)
        raise
    return upload


def begin(
    workspace: Workspace,
    user: User,
    import_id: str,
    plan: ImportPlan,
    name: str = "",
    question: QuestionSettings | None = None,
) -> Import:
    """`name` and `question` are for a new project, where the upload was not made for one."""
    with workspace.database.write() as session:
        upload = uploads.owned_by(session, user, import_id, for_update=True)
        if upload.state is ImportState.PREVIEW:  # a double click starts one import
            if upload.project_id is None:
                access.require_creator(session, user)
                project = projects.create(session, name, user, question)
            else:
                project = session.get_one(Project, upload.project_id)
            plan = existing_labels.with_question(session, project, plan)
            uploads.start(session, upload, project, plan)
    return upload


def can_reopen(workspace: Workspace, upload: Import) -> bool:
    """Whether it failed, and its files are still here."""
    return upload.state is ImportState.FAILED and uploads.file_of(workspace, upload.id, 0).exists()


def reopen(workspace: Workspace, user: User, import_id: str) -> Import:
    """Take a failed upload back to its preview. Any other stays as it is."""
    with workspace.database.write() as session:
        upload = uploads.owned_by(session, user, import_id, for_update=True)
        if can_reopen(workspace, upload):
            upload.state, upload.progress, upload.created_at = ImportState.PREVIEW, 0, now()
            has_content = select(projects.has_content()).where(Project.id == upload.project_id)
            if not session.scalar(has_content):
                upload.project_id = None
    return upload
