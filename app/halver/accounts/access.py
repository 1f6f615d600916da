"""Who may work where. To an outsider, a project looks as if it did not exist."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.errors import ForbiddenError, NotFoundError
from halver.store import direct
from halver.store.people import User
from halver.store.projects import Member, Project, Role, lock_project

_ROLE = select(Member.role).filter_by(project_id=bindparam("project"), user_id=bindparam("user"))


def role_in(session: Session, user: User, project: Project) -> Role | None:
    if user.is_admin:
        return Role.LEAD
    return direct.run(session, _ROLE, project=project.id, user=user.id).scalar()


def require(session: Session, user: User, project: Project | None, role: Role) -> Project:
    return admit(project, role_in(session, user, project) if project else None, role)


def require_lead_until_commit(session: Session, user: User, project: Project) -> None:
    """For a change to the team, since another lead may have removed the user just now."""
    require(session, user, lock_project(session, project.id), Role.LEAD)


def admit(project: Project | None, held: Role | None, role: Role) -> Project:
    """`require`, for someone whose role is already known."""
    if project is None or held is None or project.deleted_at:
        raise NotFoundError("There is no such project, or you are not in it.")
    if role is Role.LEAD and held is not Role.LEAD:
        raise ForbiddenError("Only a lead of this project can do that.")
    return project


def may_create_projects(session: Session, user: User) -> bool:
    leads = select(Member).filter_by(user_id=user.id, role=Role.LEAD).exists()
    return user.is_admin or bool(session.scalar(select(leads)))


def require_creator(session: Session, user: User) -> None:
    if not may_create_projects(session, user):
        raise ForbiddenError("Only admins and leads can start a project.")
