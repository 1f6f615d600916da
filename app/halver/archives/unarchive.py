"""Makes a new project of an archive. It stays hidden until all of it is stored."""

import itertools
from collections import defaultdict
from pathlib import Path
from typing import IO, Any, BinaryIO

from sqlalchemy import Table, delete, insert, update
from sqlalchemy.orm import Session

from halver.accounts import access, users
from halver.archives import container, tables
from halver.archives.container import Container
from halver.archives.validation import ArchiveValidator
from halver.archives.values import Row
from halver.cleanup import deleting
from halver.documents import search
from halver.errors import ForbiddenError
from halver.formats.archive_manifest import ContainerKind
from halver.importing import storing, uploads
from halver.processes import Caps, caps_for, pool
from halver.projects import projects
from halver.store import documents, search_index
from halver.store.base import Base, now, random_name
from halver.store.people import User
from halver.store.projects import Member, Project, Role
from halver.workspace import Workspace, call_with_workspace

_MOST_PEOPLE = 10_000
_LEFT_OUT = tables.NOT_ARCHIVED_COLUMNS


def unarchive(
    workspace: Workspace,
    source: Path | IO[bytes],
    lead: User | None,
    name: str | None = None,
    same_people: bool = False,
) -> Project:
    """Only `lead` becomes a member.

    Each person in the archive gets a new account that nobody can sign in to. With `same_people`,
    an account of the same name is taken to be theirs.
    """
    database = workspace.database
    with database.read() as session:
        if lead is not None:
            access.require_creator(session, lead)
        if same_people and lead is not None and not lead.is_admin:
            raise ForbiddenError("Only an admin can put an archive's answers under accounts here.")
    with container.opened(source, ContainerKind.ARCHIVE) as archive:
        given = _project_row(archive)
        wanted = projects.check_name(name or given["name"])
        kept = {k: v for k, v in given.items() if k != "id" and f"projects.{k}" not in _LEFT_OUT}
        project = Project(**kept | {"name": random_name(), "document_count": 0}, deleted_at=now())
        with database.write() as session:
            if name:
                projects.claim_name(session, wanted)
            session.add(project)
        unpacking = _Unpacking(workspace, archive, project, given)
        with projects.corpus_lock(workspace, project.id):
            try:
                unpacking.add_people(same_people)
                unpacking.add_tables()
                with database.write() as session:
                    archive.upgrade(session, project.id)
                    return _publish(session, project.id, given, wanted, lead)
            except BaseException:  # Ctrl-C too, or the new accounts would stay
                deleting.erase(workspace, project)
                unpacking.remove_people()
                raise


def unarchive_upload(
    workspace: Workspace, content: BinaryIO, lead: User, name: str, same_people: bool
) -> Project:
    """In a child process, since an archive can be as hostile as any other file."""
    settings, upload = workspace.settings, uploads.new([])

    def in_child(file: Path) -> Project:
        return call_with_workspace(settings, unarchive, file, lead, name, same_people)

    try:
        uploads.keep(workspace, upload, 0, content)
        file = uploads.file_of(workspace, upload.id, 0)
        # Storing rows takes far longer than reading them.
        return pool.read(file, in_child, Caps(memory=caps_for(file).memory))
    finally:
        uploads.discard(workspace, upload.id)


def _project_row(archive: Container) -> Row:
    if archive.manifest.tables.keys() & tables.NOT_ARCHIVED.keys() - {"users"}:
        raise container.damaged("it holds tables that no archive may hold")
    found = list(itertools.islice(archive.rows(Base.metadata.tables["projects"]), 2))
    if len(found) != 1 or not found[0].keys() >= {"id", "name", "document_count", "columns"}:
        raise container.damaged("it does not hold one project")
    return found[0]


def _publish(
    session: Session, project_id: int, given: Row, wanted: str, lead: User | None
) -> Project:
    name = projects.free_name(session, wanted)
    projects.claim_name(session, name)
    shown = {"name": name, "document_count": given["document_count"], "deleted_at": None}
    session.execute(update(Project).filter_by(id=project_id).values(shown))
    if lead is not None:
        session.add(Member(project_id=project_id, user_id=lead.id, role=Role.LEAD))
    return session.get_one(Project, project_id)


class _Unpacking:
    def __init__(self, workspace: Workspace, archive: Container, project: Project, given: Row):
        self._database, self._archive, self._project = workspace.database, archive, project
        self._validator = ArchiveValidator(given, archive.manifest.version)
        self._new_people: list[int] = []
        self._ids: dict[str, dict[Any, Any]] = defaultdict(dict)
        """For each table, the archive's ids with the ones they have here."""
        self._ids["projects"][given["id"]] = project.id

    def add_people(self, same_people: bool) -> None:
        rows = self._archive.rows(Base.metadata.tables["users"])
        people = {row["id"]: row["name"] for row in itertools.islice(rows, _MOST_PEOPLE)}
        with self._database.write() as session:
            made = []
            for old_id, name in people.items():
                user = users.find(session, name) if same_people else None
                if user is None:
                    others = (f"{name[:90]} ({number})" for number in itertools.count(2))
                    names = itertools.chain([name], others)
                    free = next(each for each in names if not users.find(session, each))
                    made.append(user := users.add(session, free))
                self._ids["users"][old_id] = user.id
        self._new_people = [user.id for user in made]

    def remove_people(self) -> None:
        with self._database.write() as session:
            for batch in documents.batches(self._new_people):
                session.execute(delete(User).where(User.id.in_(batch)))

    def add_tables(self) -> None:
        for table in tables.archived()[1:]:
            self._add(table)
        if not self._validator.is_whole():
            raise container.damaged("documents, columns, questions or an audit's rows are missing")
        storing.mark_copies(self._database, self._project)

    def _add(self, table: Table) -> None:
        rows = self._archive.rows(table, lambda row: self._validator.check(table.name, row))
        references = tables.references(table)
        for batch in storing.in_batches(rows, self._database):
            is_documents = table.name == "documents"
            terms = [search.index_terms(row["text"]) for row in batch if is_documents]
            with self._database.write_bulk() as session:
                if "id" in table.c:
                    for row in batch:  # one by one, since a row may refer to the one before it
                        old_id, own = row.pop("id"), self._with_own_ids(table, row, references)
                        added = session.execute(insert(table).returning(table.c.id), own)
                        self._ids[table.name][old_id] = added.scalar_one()
                else:
                    own_rows = [self._with_own_ids(table, row, references) for row in batch]
                    session.execute(insert(table), own_rows)
                if is_documents:
                    search_index.add(session, self._project.id, batch[0]["position"], terms)

    def _with_own_ids(self, table: Table, row: Row, references: dict[str, str]) -> Row:
        """Every id is looked up, so no row can point into another project."""
        own = {k: v for k, v in row.items() if f"{table.name}.{k}" not in _LEFT_OUT}
        for column, target in references.items():
            old_id = row.get(column)
            if old_id in self._ids[target]:
                own[column] = self._ids[target][old_id]
            elif old_id is not None or target == "projects":
                raise container.damaged(f"a row of “{table.name}” refers to one that is missing")
        return own
