"""Who works in a project, and in which role."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from halver.accounts import access
from halver.errors import NotFoundError, UserError
from halver.store.answers import Reservation
from halver.store.invitations import Invitation
from halver.store.people import User
from halver.store.projects import Member, Project, Question, Role


def of_project(session: Session, project: Project) -> list[tuple[User, Role]]:
    query = select(User, Member.role).join(Member).where(Member.project_id == project.id)
    return [(user, role) for user, role in session.execute(query.order_by(User.folded_name))]


def first_project(session: Session, user: User) -> Project | None:
    query = select(Project).join(Member).where(Member.user_id == user.id).order_by(Project.id)
    return session.scalar(query.limit(1))


def change_role(session: Session, project: Project, lead: User, user_id: int, role: Role) -> None:
    _other_member(session, project, lead, user_id).role = role
    if role is not Role.LEAD:
        _withdraw_invitations(session, project, user_id)


def remove(session: Session, project: Project, lead: User, user_id: int) -> None:
    """Their answers stay, and still count."""
    session.delete(_other_member(session, project, lead, user_id))
    _withdraw_invitations(session, project, user_id)
    asked = select(Question.id).filter_by(project_id=project.id)
    session.execute(
        delete(Reservation).filter_by(user_id=user_id).where(Reservation.question_id.in_(asked))
    )


def _other_member(session: Session, project: Project, lead: User, user_id: int) -> Member:
    if user_id == lead.id:  # so a project always keeps a lead
        raise UserError("Ask another lead to change your own place in the project.")
    access.require_lead_until_commit(session, lead, project)
    if member := session.get(Member, (project.id, user_id)):
        return member
    raise NotFoundError("That person is not in this project.")


def _withdraw_invitations(session: Session, project: Project, user_id: int) -> None:
    """Those that they made, and those that bear their name, or they could come back by one."""
    name = session.get_one(User, user_id).folded_name
    for invitation in session.scalars(select(Invitation).filter_by(project_id=project.id)):
        if invitation.invited_by == user_id or invitation.meant_for.casefold() == name:
            session.delete(invitation)
