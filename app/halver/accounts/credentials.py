"""Sessions, API tokens and one-time links."""

import hashlib
import secrets
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import and_, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from halver.store.base import now
from halver.store.people import Credential, CredentialKind, User

LIFETIMES = {CredentialKind.SESSION: timedelta(days=30), CredentialKind.LINK: timedelta(days=1)}

IS_UNEXPIRED = or_(
    Credential.expires_at.is_(None), Credential.expires_at > bindparam("now", callable_=now)
)
_IS_SHOWN = and_(
    Credential.secret_hash == bindparam("hash"),
    Credential.kind == bindparam("shown_as"),
    IS_UNEXPIRED,
)
_HOLDER = select(User, Credential).join(Credential).where(_IS_SHOWN)


class SignedIn(NamedTuple):
    user: User
    credential: Credential

    @property
    def must_give_old_password(self) -> bool:
        return self.user.password_hash is not None and not self.credential.may_reset_password


def digest(secret: str) -> str:
    # Secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(
    session: Session,
    user_id: int,
    kind: CredentialKind,
    may_reset_password: bool = False,
    secret: str | None = None,
) -> str:
    """A new secret, which cannot be shown again. A new link cancels the user's earlier ones."""
    session.execute(delete(Credential).where(Credential.expires_at < now()))
    if kind is CredentialKind.LINK:
        session.execute(delete(Credential).filter_by(user_id=user_id, kind=kind))
    secret = secret or secrets.token_hex(32)
    session.add(
        Credential(
            secret_hash=digest(secret),
            kind=kind,
            user_id=user_id,
            may_reset_password=may_reset_password,
            expires_at=now() + LIFETIMES[kind] if kind in LIFETIMES else None,
        )
    )
    return secret


def sign_in_link(session: Session, user: User, public_url: str) -> str:
    return f"{public_url}/sign-in/{issue(session, user.id, CredentialKind.LINK)}"


def identify(session: Session, secret: str, kind: CredentialKind) -> SignedIn | None:
    found = session.execute(_HOLDER, _shown(secret, kind))
    return next((SignedIn(*row) for row in found), None)


def redeem_link(session: Session, link: str, secret: str) -> bool:
    """Use up a link to start a session that may set a new password. True if that session exists."""
    used = delete(Credential).where(_IS_SHOWN).returning(Credential.user_id)
    if (user_id := session.scalar(used, _shown(link, CredentialKind.LINK))) is not None:
        issue(session, user_id, CredentialKind.SESSION, may_reset_password=True, secret=secret)
    return identify(session, secret, CredentialKind.SESSION) is not None


def of_user(session: Session, user: User, kind: CredentialKind) -> list[Credential]:
    query = select(Credential).filter_by(user_id=user.id, kind=kind).where(IS_UNEXPIRED)
    return list(session.scalars(query.order_by(Credential.created_at.desc())))


def revoke(session: Session, user: User, secret_hash: str) -> None:
    session.execute(delete(Credential).filter_by(user_id=user.id, secret_hash=secret_hash))


def _shown(secret: str, kind: CredentialKind) -> dict[str, str]:
    return {"hash": digest(secret), "shown_as": kind}
