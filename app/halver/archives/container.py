"""The zip that holds an archive or a backup. `docs/reference/archives.md` describes it."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from sqlalchemy import Select, Table
from sqlalchemy.exc import InterfaceError, OperationalError, StatementError
from sqlalchemy.orm import Session

from halver.archives import values
from halver.errors import UserError
from halver.formats.archive_manifest import (
    HOW_TO_OPEN,
    MANIFEST,
    ZIP_FAULTS,
    ContainerKind,
    Manifest,
    manifest_of,
)
from halver.store import schema
from halver.store.base import Base, now
from halver.store.pacing import paced
from halver.store.review.full_texts import FullText
from halver.workspace import Workspace

VERSION = 2
EARLIER_SCHEMAS = {1: "0002"}
"""The migration that each earlier version was written at."""
MOST_UNPACKED_BYTES = 64 * 1024**3

_LONGEST_LINE = 256 * 1024**2
_MOST_SHRINKING = 500  # text shrinks about tenfold, and a zip made to fill a disk a thousandfold


def pack(
    workspace: Workspace, kind: ContainerKind, queries: Mapping[str, Select[Any]]
) -> Iterator[bytes]:
    """Every query's rows as they stood at one moment. It blocks no writer."""
    manifest = Manifest(format=kind, version=VERSION, written_at=now().isoformat())
    manifest.written_by = f"Halver {version('halver')}"
    # By way of a file, so that a slow download does not hold the snapshot open.
    with TemporaryFile(dir=workspace.settings.folder()) as file:
        with (
            workspace.database.read() as session,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed,
        ):
            if not workspace.database.is_sqlite:  # there, every transaction reads a snapshot
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            for name, query in queries.items():
                manifest.tables[name] = 0
                with packed.open(_member(name), "w", force_zip64=True) as member:
                    at_once = 1 if name == FullText.__tablename__ else 200  # each holds a PDF
                    rows = session.execute(query.execution_options(yield_per=at_once))
                    for row in paced(rows.mappings()):
                        member.write(values.to_line(row))
                        manifest.tables[name] += 1
            packed.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")


class Container:
    def __init__(self, packed: zipfile.ZipFile, manifest: Manifest) -> None:
        self._packed, self.manifest = packed, manifest

    def upgrade(self, session: Session, project_id: int | None) -> None:
        """Bring the rows up to date, once they are all in the database."""
        if written_at := EARLIER_SCHEMAS.get(self.manifest.version):
            schema.upgrade_rows(session, written_at, project_id)

    def rows(
        self, table: Table, check: Callable[[dict[str, Any]], None] | None = None
    ) -> Iterator[dict[str, Any]]:
        """`check` may change a row, or refuse it with a `ValueError`."""
        if table.name not in self.manifest.tables:  # written before there was such a table
            return
        read, count = values.RowReader(table), 0
        with self._packed.open(_member(table.name)) as member:
            for count, line in enumerate(iter(lambda: member.readline(_LONGEST_LINE), b""), 1):
                try:
                    row = read(line)
                    if check:
                        check(row)
                except KeyError as error:
                    raise damaged(f"row {count} of “{table.name}” lacks {error}") from None
                except (ValueError, RecursionError) as error:
                    cause = str(error).partition("\n")[0]
                    raise damaged(f"row {count} of “{table.name}” is wrong ({cause})") from None
                yield row
        if count != self.manifest.tables[table.name]:
            raise damaged(f"“{table.name}” does not have the stated number of rows")


@contextmanager
def opened(source: Path | IO[bytes], kind: ContainerKind) -> Iterator[Container]:
    """A fault that shows inside the block, in the zip or in its rows, becomes a plain message."""
    manifest = manifest_of(source)
    if manifest is None:
        raise UserError("This is no archive or backup made by Halver, or it is cut short.")
    if manifest.format is not kind:
        raise UserError(HOW_TO_OPEN[manifest.format])
    if manifest.version > VERSION or manifest.tables.keys() - Base.metadata.tables.keys():
        raise UserError("This file was written by a newer Halver. Upgrade Halver to open it.")
    try:
        with zipfile.ZipFile(source) as packed:
            size = sum(member.file_size for member in packed.infolist())
            shrunk = sum(member.compress_size for member in packed.infolist())
            if size > min(MOST_UNPACKED_BYTES, max(_LONGEST_LINE, _MOST_SHRINKING * shrunk)):
                raise UserError("Unpacked, this file would be larger than Halver accepts.")
            yield Container(packed, manifest)
    except ZIP_FAULTS as error:
        raise damaged("a part of it is missing or cannot be unpacked") from error
    except (OperationalError, InterfaceError):  # the database's fault, not the file's
        raise
    except StatementError as error:
        raise damaged("its rows repeat or contradict each other, or lack a value") from error


def damaged(how: str) -> UserError:
    return UserError(f"The file is damaged, and nothing was taken from it: {how}.")


def _member(table_name: str) -> str:
    return f"tables/{table_name}.jsonl"
