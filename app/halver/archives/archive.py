"""Puts one project into an archive."""

from sqlalchemy import select, union

from halver.archives import container, tables
from halver.errors import ConflictError
from halver.formats.archive_manifest import ContainerKind
from halver.results.export.files import Export
from halver.store.people import User
from halver.store.projects import Project
from halver.workspace import Workspace


def export(workspace: Workspace, project: Project) -> Export:
    if not project.document_count:  # such an archive could not be opened
        raise ConflictError("The project has no documents yet. Wait until its import is done.")
    queries = {
        table.name: tables.rows(table, tables.NOT_ARCHIVED_COLUMNS, project.id)
        for table in tables.archived()
    }
    mentions = [
        select(table.c[column]).where(tables.belongs_to(table, project.id))
        for table in tables.archived()
        for column, target in tables.references(table).items()
        if target == User.__tablename__
    ]
    people = select(User.id, User.name).where(User.id.in_(union(*mentions))).order_by(User.id)
    chunks = container.pack(workspace, ContainerKind.ARCHIVE, {"users": people, **queries})
    return Export(f"{project.name}.halver.zip", "application/zip", chunks)
