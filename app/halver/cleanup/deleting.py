"""Deleting a project, which can be undone, and purging it, which cannot."""

import shutil
from contextlib import suppress
from datetime import timedelta

from filelock import Timeout
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from halver.accounts import access
from halver.errors import ConflictError, NotFoundError
from halver.importing import storing
from halver.projects import projects
from halver.store.base import now, random_name
from halver.store.imports import Import
from halver.store.people import User
from halver.store.projects import Project, Role
from halver.workspace import Workspace

_LEFT_ALONE = timedelta(minutes=5)  # an archive's project is made just before its lock is taken


def deleted_for(session: Session, user: User) -> list[Project]:
    query = select(Project).where(Project.deleted_at.is_not(None), projects.has_content())
    found = session.scalars(query.order_by(Project.deleted_at.desc())).all()
    return [project for project in found if access.role_in(session, user, project) is Role.LEAD]


def require_deleted(session: Session, user: User, project: Project | None) -> Project:
    if project is None or project not in deleted_for(session, user):
        access.require(session, user, project, Role.LEAD)
        raise ConflictError("This project is not deleted.")
    return project


def delete_project(session: Session, project: Project) -> None:
    session.execute(update(Project).filter_by(id=project.id).values(deleted_at=now()))


def bring_back(session: Session, project: Project) -> None:
    intact = update(Project).filter_by(id=project.id).where(projects.has_content())
    if session.scalar(intact.values(deleted_at=None).returning(Project.id)) is None:
        raise NotFoundError("This project has been purged.")


def purge(workspace: Workspace, project_id: int) -> None:
    with projects.unchanging(workspace, project_id):
        with workspace.database.write() as session:
            project = session.get_one(Project, project_id, with_for_update=True)
            if project.deleted_at is None:
                raise ConflictError("Only a deleted project can be purged: delete it first.")
            # From here on it is gone for everyone, however far `erase` gets.
            project.name, project.document_count = random_name(), 0
            session.execute(delete(Import).filter_by(project_id=project_id))
        erase(workspace, project)


def erase(workspace: Workspace, project: Project) -> None:
    """Remove a project that shows no documents. The caller holds its corpus lock."""
    storing.discard_unpublished(workspace.database, project)
    with workspace.database.write() as session:
        session.execute(delete(Project).filter_by(id=project.id))
    shutil.rmtree(workspace.features.files(project).root, ignore_errors=True)


def erase_remains(workspace: Workspace) -> None:
    """Finish what a killed purge, or a killed opening of an archive, left."""
    query = select(Project).where(Project.deleted_at < now() - _LEFT_ALONE, ~projects.has_content())
    with workspace.database.read() as session:
        remains = session.scalars(query).all()
    for project in remains:
        with suppress(Timeout), projects.corpus_lock(workspace, project.id).acquire(blocking=False):
            with workspace.database.read() as session:  # it may have become whole meanwhile
                still = session.scalar(query.where(Project.id == project.id))
            if still:
                erase(workspace, still)
