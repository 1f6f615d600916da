"""Checks a password, but never often enough for guessing."""

from datetime import timedelta

from sqlalchemy import delete, func, select

from halver.accounts import users
from halver.errors import TooManyAttemptsError
from halver.store.base import now
from halver.store.database import Database
from halver.store.people import SignInAttempt, User

WINDOW = timedelta(minutes=15)
TRIES_PER_NAME = 8
TRIES_PER_ADDRESS = 60


def check(database: Database, name: str, password: str, address: str) -> User | None:
    name_hash = users.name_hash(name)
    # Stored before it is counted, so that tries sent all at once see each other.
    with database.write() as session:
        session.execute(delete(SignInAttempt).where(SignInAttempt.created_at < now() - WINDOW))
        session.add(attempt := SignInAttempt(name_hash=name_hash, address=address))
    with database.read() as session:
        count = select(func.count()).select_from(SignInAttempt)
        is_refused = (
            session.execute(count.filter_by(name_hash=name_hash)).scalar_one() > TRIES_PER_NAME
            or session.execute(count.filter_by(address=address)).scalar_one() > TRIES_PER_ADDRESS
        )
        user = users.find(session, name)
    if is_refused:
        with database.write() as session:  # a refused try does not lengthen the wait
            session.execute(delete(SignInAttempt).filter_by(id=attempt.id))
        minutes = WINDOW // timedelta(minutes=1)
        raise TooManyAttemptsError(
            f"Too many wrong passwords. Try again in {minutes} minutes, "
            "or ask an admin for a sign-in link."
        )
    if not users.password_matches(user, password):
        return None
    with database.write() as session:
        session.execute(delete(SignInAttempt).filter_by(name_hash=name_hash))
    return user
