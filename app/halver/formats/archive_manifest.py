"""The manifest by which Halver knows its own archives and backups."""

import zipfile
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

from halver.errors import UserError
from halver.formats.packing import UNPACKING_ERRORS

MANIFEST = "manifest.json"
ZIP_FAULTS = (*UNPACKING_ERRORS, KeyError, RuntimeError)  # a missing member, a password


class ContainerKind(StrEnum):
    ARCHIVE = "halver-project"
    BACKUP = "halver-backup"


HOW_TO_OPEN = {
    ContainerKind.ARCHIVE: "This is a project's archive: open it with “Open a project archive” on "
    "the first page, or with `halver project unarchive`.",
    ContainerKind.BACKUP: "This is a backup of a whole Halver: bring it back with "
    "`halver restore`.",
}


class Manifest(BaseModel):
    format: ContainerKind
    version: int
    written_by: str = ""
    written_at: str = ""
    tables: dict[str, int] = {}
    """The number of rows in each."""


def manifest_of(source: Path | IO[bytes]) -> Manifest | None:
    with (
        suppress(ValidationError, *ZIP_FAULTS),
        zipfile.ZipFile(source) as packed,
        packed.open(MANIFEST) as member,
    ):
        return Manifest.model_validate_json(member.read(1 << 20))
    return None


def refuse_archive(path: Path) -> None:
    """An archive or a backup would otherwise be read as a zip of texts."""
    if manifest := manifest_of(path):
        raise UserError(HOW_TO_OPEN[manifest.format])
