"""Making, finding and listing projects."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, bindparam, delete, or_, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, contains_eager

from halver import typed_text
from halver.errors import ConflictError, NotFoundError
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Member, Project, Question, Role
from halver.workspace import Workspace


def has_content() -> ColumnElement[bool]:
    """A project whose first import failed or was abandoned is as good as gone."""
    importing = select(Import).filter_by(project_id=Project.id, state=ImportState.RUNNING)
    return or_(Project.document_count > 0, importing.exists())


_NAMED = select(Project).where(Project.name == bindparam("name"), has_content())
_NAMED_QUESTION = (
    select(Question)
    .filter_by(key=bindparam("key"), deleted_at=None)
    .join(Question.project)
    .where(Project.name == bindparam("name"), has_content())
    .options(contains_eager(Question.project))
)


def check_name(name: str) -> str:
    return typed_text.name(name, "The project's name")


def claim_name(session: Session, name: str) -> None:
    """Make sure that no project has the name."""
    session.execute(delete(Project).where(Project.name == name, ~has_content()))
    if holder := find(session, name):
        raise ConflictError(_is_deleted(name)) if holder.deleted_at else _taken(name)


def create(
    session: Session, name: str, lead: User | None, question: QuestionSettings | None = None
) -> Project:
    """An empty project with one question."""
    project = Project(name=check_name(name), had_embeddings=False)
    claim_name(session, project.name)
    try:
        with session.begin_nested():
            session.add(project)
    except IntegrityError:
        raise _taken(project.name) from None
    if lead is not None:
        session.add(Member(project_id=project.id, user_id=lead.id, role=Role.LEAD))
    questions.create(session, project, questions.FIRST_KEY, question)
    return project


def find(session: Session, name: str) -> Project | None:
    if not typed_text.is_storable(name):
        return None
    return session.scalar(_NAMED, {"name": name.strip()})


def find_question(session: Session, name: str, key: str) -> Question | None:
    """With its project, in one query."""
    if not typed_text.is_storable(name + key):
        return None
    return session.scalar(_NAMED_QUESTION, {"name": name.strip(), "key": key})


def named(session: Session, name: str) -> Project:
    project = find(session, name)
    if project is None:
        raise NotFoundError(f"There is no project called “{name}”.")
    if project.deleted_at:
        raise NotFoundError(_is_deleted(name))
    return project


def free_name(session: Session, wanted: str) -> str:
    """The wanted name, with a number after it if it is taken."""
    name, number = wanted, 1
    while find(session, name):
        number += 1
        name = f"{wanted[:90]} {number}"
    return name


def visible_to(session: Session, user: User) -> list[Project]:
    query = select(Project).filter_by(deleted_at=None).where(has_content())
    if not user.is_admin:
        query = query.join(Member).where(Member.user_id == user.id)
    return list(session.scalars(query.order_by(Project.id.desc())))


def corpus_lock(workspace: Workspace, project_id: int) -> FileLock:
    """Held by the process that is adding or removing documents, or regrouping their copies."""
    return FileLock(workspace.settings.folder("locks") / f"import-{project_id}")


@contextmanager
def unchanging(workspace: Workspace, project_id: int) -> Iterator[Project]:
    """The project as it stands, while nobody else can change its documents."""
    try:
        held = corpus_lock(workspace, project_id).acquire(timeout=5)
    except Timeout:
        raise ConflictError("Documents are being imported. Try again when that is done.") from None
    with held:
        with workspace.database.read() as session:
            project = session.get(Project, project_id)
        if project is None:
            raise NotFoundError("There is no such project.")
        yield project


def _taken(name: str) -> ConflictError:
    return ConflictError(f"There is already a project called “{name}”.")


def _is_deleted(name: str) -> str:
    return f"The project “{name}” is deleted, and keeps its name until it is purged."
