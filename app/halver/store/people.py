"""Accounts, and the secrets that sign them in."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column

from halver.store.base import Base, now, owner_key


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class CredentialKind(StrEnum):
    SESSION = "session"
    TOKEN = "token"
    LINK = "link"


class Credential(Base):
    """A session, an API token or a one-time link. Only the secret's hash is kept."""

    __tablename__ = "credentials"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[CredentialKind]
    user_id: Mapped[int] = owner_key("users", index=True)
    may_reset_password: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]


class SignInAttempt(Base):
    """A recent try of a password. It is removed when it succeeds."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name_hash: Mapped[str] = mapped_column(index=True)
    """Hashed, since people sometimes type their password as their name."""
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
