"""Accounts and their passwords."""

import itertools
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, exists, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from halver import typed_text
from halver.accounts.credentials import IS_UNEXPIRED, SignedIn, digest
from halver.errors import ConflictError, NotFoundError, UserError
from halver.store.invitations import Invitation
from halver.store.people import Credential, CredentialKind, SignInAttempt, User

MIN_PASSWORD_LENGTH = 8

_hasher = PasswordHasher()


def add(session: Session, name: str, is_admin: bool = False) -> User:
    name = typed_text.name(name, "The user's name")
    user = User(name=name, folded_name=name.casefold(), is_admin=is_admin)
    try:
        with session.begin_nested():
            session.add(user)
    except IntegrityError:
        raise ConflictError(f"There is already a user called “{name}”.") from None
    return user


def find(session: Session, name: str) -> User | None:
    if not typed_text.is_storable(name):
        return None
    return session.scalar(select(User).filter_by(folded_name=name.strip().casefold()))


def named(session: Session, name: str) -> User:
    if user := find(session, name):
        return user
    raise NotFoundError(f"There is no user called “{name}”.")


def with_id(session: Session, user_id: int) -> User:
    if user := session.get(User, user_id):
        return user
    raise NotFoundError("There is no such user.")


def everyone(session: Session) -> list[User]:
    return list(session.scalars(select(User).order_by(User.folded_name)))


def locked_ids(session: Session) -> set[int]:
    """Those with no way in: no password, session, token or link."""
    has_credential = exists().where(Credential.user_id == User.id, IS_UNEXPIRED)
    return set(
        session.scalars(select(User.id).filter_by(password_hash=None).where(~has_credential))
    )


def first_admin(session: Session) -> User:
    """The oldest admin with a password, or else without one, made now if there is none."""
    admins = select(User).filter_by(is_admin=True).order_by(User.password_hash.is_(None), User.id)
    if admin := session.scalar(admins.limit(1)):
        return admin
    names = itertools.chain(["admin"], (f"admin{number}" for number in itertools.count(2)))
    return add(session, next(name for name in names if not find(session, name)), is_admin=True)


def password_matches(user: User | None, password: str) -> bool:
    """Takes as long for an unknown user, so that the time taken tells no names."""
    known = user and user.password_hash
    try:
        _hasher.verify(known or _decoy_hash(), password)
    except VerificationError:
        return False
    return bool(known)


def hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise UserError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    return _hasher.hash(password)


def name_hash(name: str) -> str:
    return digest(name.strip().casefold())


def set_password(session: Session, user: User, password_hash: str) -> None:
    """Wrong tries of an earlier password no longer count against the name."""
    session.get_one(User, user.id).password_hash = password_hash
    session.execute(delete(SignInAttempt).filter_by(name_hash=name_hash(user.name)))


def change_password(session: Session, person: SignedIn, password_hash: str) -> None:
    """Also ends the user's other sessions and unused links."""
    set_password(session, person.user, password_hash)
    session.get_one(Credential, person.credential.secret_hash).may_reset_password = False
    session.execute(
        delete(Credential).where(
            Credential.user_id == person.user.id,
            Credential.kind != CredentialKind.TOKEN,
            Credential.secret_hash != person.credential.secret_hash,
        )
    )


def lock_out(session: Session, user: User) -> None:
    """Until they get a new link. Their answers and memberships stay."""
    session.get_one(User, user.id).password_hash = None
    session.execute(delete(Credential).filter_by(user_id=user.id))
    session.execute(delete(Invitation).filter_by(invited_by=user.id))


@cache
def _decoy_hash() -> str:
    return _hasher.hash("")
