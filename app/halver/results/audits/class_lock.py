"""Locking a question for a change to its classes, which an open audit would refuse."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from halver.projects import questions
from halver.results.audits import findings
from halver.store.projects import Question
from halver.workspace import Workspace


@contextmanager
def changing_classes(workspace: Workspace, asked: Question) -> Iterator[tuple[Session, Question]]:
    """An audit that has all its answers finishes first."""
    findings.up_to_date(workspace, asked)
    with workspace.database.write() as session:
        yield session, questions.locked(session, asked)
