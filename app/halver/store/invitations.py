"""Links that let someone join a project."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from halver.store.base import Base, now, owner_key
from halver.store.projects import Project, Role


class Invitation(Base):
    """Works once. Only the secret's hash is kept."""

    __tablename__ = "invitations"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owner_key("projects", index=True)
    invited_by: Mapped[int] = mapped_column(ForeignKey("users.id"))
    meant_for: Mapped[str]
    role: Mapped[Role]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]

    project: Mapped[Project] = relationship(lazy="joined", innerjoin=True)
