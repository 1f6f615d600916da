"""Connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.orm import Session

from halver import exact_json
from halver.errors import UserError
from halver.settings import Settings, private_sqlite_file
from halver.store.write_turns import WriteTurns

if TYPE_CHECKING:
    import psycopg

# A machine that vanishes closes no connection, and the system would wait for it for hours.
_POSTGRES_OPTIONS = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 40_000,
}

_OLDEST_SQLITE = (3, 35)  # for RETURNING
_LOG_BYTES = 4 << 20
_SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "foreign_keys=ON",
    "wal_autocheckpoint=0",  # see `_checkpoint`
    f"journal_size_limit={_LOG_BYTES}",
)


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.folder() / "halver.sqlite"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise UserError("HALVER_DATABASE_URL is not a database URL.") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise UserError("HALVER_DATABASE_URL must name a Postgres database or an SQLite file.")
    return url


class Database:
    def __init__(self, url: URL, settings: Settings | None = None) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url,
            connect_args={"timeout": 60} if self.is_sqlite else _POSTGRES_OPTIONS,
            pool_size=10,
            pool_use_lifo=True,  # the last one used has its statements prepared
            max_overflow=40 if self.is_sqlite else 5,  # Postgres allows 100 to all processes
            pool_pre_ping=not self.is_sqlite,
            execution_options={"halver_settings": settings},  # for the cache of columns
            json_serializer=exact_json.dumps,
            json_deserializer=exact_json.loads,
            hide_parameters=True,  # errors reach the log, and parameters are users' texts
        )
        self._writer = self.engine.execution_options(halver_writes=True)
        self._turns = WriteTurns(Path(str(url.database))) if self.is_sqlite else None
        if self.is_sqlite:
            _require_recent_sqlite()
            self._log = Path(f"{private_sqlite_file(Path(str(url.database))).resolve()}-wal")
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            event.listen(self.engine, "connect", _require_utf8, insert=True)

    @property
    def is_contested(self) -> bool:
        """Whether people wait for this process's bulk writes, which should then be very short."""
        return self._turns is not None and self._turns.is_contested

    def read(self) -> Session:
        """Use in a `with` block. What it loaded stays readable afterwards."""
        return Session(self.engine)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, which is on disk when the block ends. Never nest two."""
        turn = self._checkpoint(self._turns.urgent()) if self._turns else nullcontext()
        with turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def write_bulk(self) -> Iterator[Session]:
        """One of many short transactions that nobody waits for. Every `write` goes first.

        It is sure to be on disk only once a later `write` has ended.
        """
        with self._unsynced(self._turns.bulk()) if self._turns else self.write() as session:
            yield session

    @contextmanager
    def write_unsynced(self) -> Iterator[Session]:
        """Does not wait for the disk. A power cut before the next `write` may undo it, whole."""
        with self._unsynced(self._turns.urgent()) if self._turns else self.write() as session:
            if not self.is_sqlite:
                session.connection().exec_driver_sql("SET LOCAL synchronous_commit = off")
            yield session

    @contextmanager
    def _unsynced(self, turn: AbstractContextManager[None]) -> Iterator[Session]:
        with self._writer.connect() as connection:
            _driver(connection).execute("PRAGMA synchronous=NORMAL")
            try:
                session = Session(connection, expire_on_commit=False)
                with self._checkpoint(turn), session, session.begin():
                    yield session
            except BaseException:
                connection.invalidate()  # so that no answer is ever written with this setting
                raise
            _driver(connection).execute("PRAGMA synchronous=FULL")

    @contextmanager
    def _checkpoint(self, turn: AbstractContextManager[None]) -> Iterator[None]:
        """Ends the turn by moving SQLite's log into the database, if the log has grown long.

        Before SQLite 3.51.3, a checkpoint that meets a commit can lose later writes (the WAL-reset
        bug). Its own checkpoints allow that, so this one is made while nobody can write.
        """
        with turn:
            yield
            # The commit stands whatever goes wrong here, and the next write meets the fault too.
            with suppress(OSError, sqlite3.Error, SQLAlchemyError):
                if self._log.stat().st_size > _LOG_BYTES:
                    with self._writer.begin(), self.engine.connect() as other:
                        _driver(other).execute("PRAGMA wal_checkpoint(PASSIVE)").close()


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UserError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Halver needs 3.35 or newer. "
            "“uv run --managed-python halver” fetches a Python that has it."
        )


def _require_utf8(connection: "psycopg.Connection", _record: object) -> None:
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        connection.close()
        raise UserError(
            f"The Postgres database has the encoding {encoding}, which cannot hold every text. "
            "Make one with: CREATE DATABASE halver ENCODING 'UTF8' TEMPLATE template0"
        )


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` starts transactions, not the driver
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and only then asks to write can fail at once, whatever the timeout.
    if connection.get_execution_options().get("halver_writes"):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        _driver(connection).execute("BEGIN")  # which takes no lock, and so has no error to wrap
