"""Puts an unexpected error into plain words, and logs it without anyone's texts."""

import errno
import logging
import threading
import traceback
from typing import Any

from sqlalchemy import exc

from halver.errors import UserError

log = logging.getLogger(__name__)

DISK_FULL = "The disk is full. Free some space, then try again."
DISK_REFUSES = "The disk refuses to store more. It may be full. Free some space, then try again."
OUTAGE = "The database cannot be reached just now. Try again in a moment."

# SQLite reports a full disk as an I/O error when its shared-memory file cannot grow.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100")
_REFUSED = "SQLITE_IOERR_WRITE"  # all that SQLite says of a quota, or a limit on a file's size
# Locked, a lost connection, a shutdown, a deadlock, and too many clients.
_PASSING = ("SQLITE_BUSY", "08", "57P", "40", "53300")


class _WithoutMessages(logging.Formatter):
    """An error's own message may quote a document, so the log gets only its type and place."""

    def formatException(self, ei: Any) -> str:  # noqa: N802
        in_child = getattr(ei[1], "child_frames", [])
        return "".join([*traceback.format_tb(ei[2]), *in_child, ei[0].__name__])

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        """Libraries log a database's error whole, and its later lines quote the statement."""
        return super().formatMessage(record).partition("\n")[0]


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutMessages("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # DBOS prints by itself, errors' messages included, unless it finds a handler.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
    threading.excepthook = lambda died: died.exc_value and describe(died.exc_value, "A thread")


def describe(error: BaseException, what: str = "A task") -> str:
    """Log that `what` failed, and give the cause."""
    cause = plain_cause(error)
    needs_trace = not isinstance(error, UserError) and cause not in (
        DISK_FULL,
        DISK_REFUSES,
        OUTAGE,
    )
    log.error("%s failed. %s", what, full_cause(error), exc_info=error if needs_trace else None)
    return cause


def plain_cause(error: BaseException) -> str:
    """For anyone who uses the pages or the API."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    if _code(error) in _FULL:
        return DISK_FULL
    if _code(error) == _REFUSED:
        return DISK_REFUSES
    if is_outage(error):
        return OUTAGE
    if isinstance(error, exc.OperationalError | exc.InterfaceError):
        return _database_cause(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    return f"Something went wrong in Halver ({type(error).__name__})."


def full_cause(error: BaseException) -> str:
    """For whoever runs Halver. It may name the database's host and account."""
    if isinstance(error, exc.TimeoutError):
        return "All of this process's database connections are in use."
    if isinstance(error, exc.DBAPIError) and is_outage(error):
        return _database_cause(error)
    return plain_cause(error)


def is_outage(error: BaseException) -> bool:
    """Whether the database is away or busy, so that the same thing may work in a moment."""
    if isinstance(error, exc.OperationalError | exc.InterfaceError):
        code = _code(error)
        return not code or code.startswith(_PASSING)  # without a code, no server answered
    return isinstance(error, exc.TimeoutError)


def _code(error: BaseException) -> str | None:
    driver_error = getattr(error, "orig", error)
    return getattr(driver_error, "sqlite_errorname", getattr(driver_error, "sqlstate", None))


def _database_cause(error: exc.DBAPIError) -> str:
    detail = str(error.orig).partition("\n")[0].rstrip(".")
    return f"The database cannot be used just now ({detail})."
