"""Inviting people by a link, without a mail server."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.accounts import access
from halver.accounts.credentials import digest
from halver.errors import NotFoundError
from halver.store.base import now
from halver.store.invitations import Invitation
from halver.store.people import User
from halver.store.projects import Member, Project, Role

VALID_FOR = timedelta(days=7)


def invite(session: Session, project: Project, lead: User, role: Role, meant_for: str) -> str:
    """The link's secret, which cannot be shown again."""
    access.require_lead_until_commit(session, lead, project)
    session.execute(delete(Invitation).where(Invitation.expires_at <= now()))
    secret = secrets.token_hex(32)
    session.add(
        Invitation(
            secret_hash=digest(secret),
            project_id=project.id,
            invited_by=lead.id,
            meant_for=typed_text.free_text(meant_for, "The name", 100),
            role=role,
            expires_at=now() + VALID_FOR,
        )
    )
    return secret


def pending(session: Session, project: Project) -> list[Invitation]:
    query = select(Invitation).filter_by(project_id=project.id).order_by(Invitation.created_at)
    return list(session.scalars(query.where(Invitation.expires_at > now())))


def withdraw(session: Session, project: Project, secret_hash: str) -> None:
    session.execute(delete(Invitation).filter_by(project_id=project.id, secret_hash=secret_hash))


def find(session: Session, secret: str, for_update: bool = False) -> Invitation:
    found = session.get(
        Invitation, digest(secret), with_for_update={"of": Invitation} if for_update else None
    )
    if found is None or found.expires_at <= now() or found.project.deleted_at:
        raise NotFoundError(
            "This invitation was used or withdrawn, or has expired. Ask for a new one."
        )
    return found


def accept(session: Session, secret: str, user: User) -> Project:
    """Uses it up, even for a member, who could otherwise come back by it after being removed.

    Only the lead who made it may try it out. It is withdrawn when they go.
    """
    invitation = find(session, secret, for_update=True)
    if invitation.invited_by == user.id:
        return invitation.project
    member = session.get(Member, (invitation.project_id, user.id))
    if not user.is_admin and (member is None or member.role is not Role.LEAD):
        session.merge(
            Member(project_id=invitation.project_id, user_id=user.id, role=invitation.role)
        )
    session.delete(invitation)
    return invitation.project
