"""Runs a statement past the ORM, for the work between an answer and the next document.

Building a statement, and making objects of its rows, costs ten times what the database takes. So
that work builds its statements once, with `bindparam`, and where it needs no object runs them here.
"""

from typing import Any

from sqlalchemy import CursorResult, Executable
from sqlalchemy.orm import Session


def run(
    session: Session, statement: Executable, **parameters: object
) -> CursorResult[*tuple[Any, ...]]:
    """Objects that the session has already loaded do not follow a change made this way."""
    session.flush()
    return session.connection().execute(statement, parameters)
