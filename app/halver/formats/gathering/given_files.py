"""List the files inside folders and zips."""

import gzip
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, cast
from uuid import uuid4
from zipfile import ZipFile

from halver.errors import UserError
from halver.formats.archive_manifest import refuse_archive
from halver.formats.documents.kinds import DocumentKind, kind_of
from halver.formats.limits import MAX_PACKING_LAYERS, check_file_count, check_size
from halver.formats.packing import (
    DAMAGED_PACKING,
    PACKED_TOO_OFTEN,
    UNPACKING_ERRORS,
    check_members,
    files_in,
    name_of,
    without_gz,
)
from halver.formats.signatures import GZIP, ZIPS
from halver.formats.source import cannot_open

HEAD_BYTES = 8 * 1024
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_CHUNK = 1 << 20


@dataclass(frozen=True)
class GivenFile:
    name: str
    path: str
    member: int | None = None
    """Its place in the zip at `path`, if it is in one."""
    container: str = ""
    """The name of the folder or zip that it came in."""
    kind: DocumentKind | None = None
    problem: str = ""


class FileOpener(ExitStack):
    """Keeps the last zip open, since reading its list anew for each file would take minutes."""

    _zip: ZipFile | None = None

    def zip_at(self, path: str) -> ZipFile:
        if self._zip is None or self._zip.filename != path:
            self.close()
            self._zip = None
            self._zip = self.enter_context(ZipFile(path))
        return self._zip

    def open(self, entry: GivenFile) -> IO[bytes]:
        if entry.member is None:
            return Path(entry.path).open("rb")
        archive = self.zip_at(entry.path)
        return archive.open(archive.infolist()[entry.member])

    def head(self, entry: GivenFile) -> bytes:
        with self.open(entry) as file:
            return file.read(HEAD_BYTES)

    def on_disk(self, entry: GivenFile, folder: Path) -> GivenFile:
        if entry.member is None:
            return entry
        with self.open(entry) as file, (path := folder / uuid4().hex).open("wb") as copy:
            shutil.copyfileobj(file, copy)
        return replace(entry, path=str(path), member=None)


class Unpacker:
    """Looks into zips and gzips, within one limit on size and number for all of them."""

    def __init__(self, opener: FileOpener, folder: Path) -> None:
        self._opener, self._folder = opener, folder
        self._size = self._count = 0

    def entries(self, given: Iterable[GivenFile], layer: int = 0) -> Iterator[GivenFile]:
        for entry in given:
            self._count += 1
            check_file_count(self._count)
            try:
                yield from self._inside(entry, layer)
            except UNPACKING_ERRORS:
                yield replace(entry, problem=DAMAGED_PACKING)
            except OSError as error:
                yield replace(entry, problem=cannot_open(error))

    def _inside(self, entry: GivenFile, layer: int) -> Iterator[GivenFile]:
        head = self._opener.head(entry)
        kind = kind_of(entry.name, head)
        if kind is DocumentKind.WORD or not head.startswith((GZIP, *ZIPS)):
            yield replace(entry, kind=kind)
        elif layer == MAX_PACKING_LAYERS:
            yield replace(entry, problem=PACKED_TOO_OFTEN)
        elif head.startswith(GZIP):
            yield from self.entries([self._gunzipped(entry)], layer + 1)
        else:
            yield from self._in_zip(self._opener.on_disk(entry, self._folder), layer)

    def _in_zip(self, entry: GivenFile, layer: int) -> Iterator[GivenFile]:
        archive = self._opener.zip_at(entry.path)
        if _OFFICE_PARTS & (names := {*archive.namelist()}):
            yield replace(entry, kind=DocumentKind.WORD if "word/document.xml" in names else None)
            return
        try:
            refuse_archive(Path(entry.path))
            check_members(archive)
        except UserError as error:
            yield replace(entry, problem=str(error))
            return
        self._add(sum(member.file_size for member in archive.infolist()))
        check_file_count(self._count + len(names))
        places = {member: place for place, member in enumerate(archive.infolist())}
        prefix = f"{entry.name}/" if entry.container else ""
        members = [
            GivenFile(
                prefix + name_of(each), entry.path, places[each], entry.container or entry.name
            )
            for each in files_in(archive)
        ]
        if not members:
            yield replace(entry, problem="The zip is empty.")
        yield from self.entries(members, layer + 1)

    def _gunzipped(self, entry: GivenFile) -> GivenFile:
        path = self._folder / uuid4().hex
        with self._opener.open(entry) as file, gzip.open(file) as inner, path.open("wb") as copy:
            while block := cast(IO[bytes], inner).read(_CHUNK):
                self._add(len(block))
                copy.write(block)
        return replace(entry, name=without_gz(entry.name), path=str(path), member=None)

    def _add(self, size: int) -> None:
        self._size += size
        check_size(self._size, unpacked=True)


def ending_of(name: str) -> str:
    return PurePosixPath(without_gz(name)).suffix.lower()
