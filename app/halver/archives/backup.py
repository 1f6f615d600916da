"""A whole installation in one file, and back."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from sqlalchemy import Table, func, insert, select
from sqlalchemy.orm import Session

from halver.archives import container, tables
from halver.archives.container import Container
from halver.documents import search
from halver.errors import ConflictError
from halver.formats.archive_manifest import ContainerKind
from halver.importing import storing
from halver.store import search_index
from halver.store.base import Base
from halver.store.people import User
from halver.store.projects import Project
from halver.workspace import Workspace


def back_up(workspace: Workspace) -> Iterator[bytes]:
    queries = {t.name: tables.rows(t, tables.NEVER_KEPT) for t in Base.metadata.sorted_tables}
    return container.pack(workspace, ContainerKind.BACKUP, queries)


def restore(workspace: Workspace, path: Path) -> dict[str, int]:
    """In one transaction, and only where it overwrites nothing. Gives each table's size."""
    with (
        container.opened(path, ContainerKind.BACKUP) as backup,
        workspace.database.write() as session,
    ):
        if any(session.scalar(select(select(kind).exists())) for kind in (User, Project)):
            raise ConflictError(
                "This Halver has accounts or projects already: restore into an empty data folder "
                "(HALVER_DATA_DIR) and, with Postgres, an empty database."
            )
        for table in Base.metadata.sorted_tables:
            _fill(session, backup, table)
            if not workspace.database.is_sqlite and (ids := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, ids.name)
                session.execute(select(func.setval(sequence, func.max(ids))))
        backup.upgrade(session, None)
    return backup.manifest.tables


def _fill(session: Session, backup: Container, table: Table) -> None:
    for batch in storing.in_batches(backup.rows(table)):
        session.execute(insert(table), batch)
        if table.name == "documents":
            for project_id, group in groupby(batch, itemgetter("project_id")):
                rows = list(group)
                terms = [search.index_terms(row["text"]) for row in rows]
                search_index.add(session, project_id, rows[0]["position"], terms)
