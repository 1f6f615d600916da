"""Look inside gzip and zip files, without unpacking them to disk."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from halver.errors import UserError
from halver.formats.limits import MAX_PACKING_LAYERS, check_size
from halver.formats.names import quoted
from halver.formats.signatures import GZIP, ZIPS
from halver.formats.source import Source

UNPACKING_ERRORS = (
    gzip.BadGzipFile,
    BadZipFile,
    EOFError,
    zlib.error,
    # What zipfile makes of a damaged version number, and of a damaged file name.
    NotImplementedError,
    UnicodeDecodeError,
)

DAMAGED_PACKING = (
    "The file cannot be unpacked, as it is damaged or cut short: save or download it again."
)
PACKED_TOO_OFTEN = (
    f"The file is packed more than the limit of {MAX_PACKING_LAYERS} times over: "
    "unpack it and upload what is inside."
)

_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800
_LITTER = re.compile(r"(?i)(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$|Icon\r$)")


def is_litter(name: str) -> bool:
    """What operating systems and office programs slip into a folder."""
    return bool(_LITTER.search(name))


def is_zip(source: Source) -> bool:
    return source.starts_with(*ZIPS)


def without_gz(name: str) -> str:
    return re.sub(r"(?i)\.gz(ip)?$", "", name)


def unpacked(source: Source) -> Source:
    """The file inside a gzip, or inside a zip that holds only one."""
    for _ in range(MAX_PACKING_LAYERS + 1):
        if (inner := _inner(source)) is None:
            return source
        source = inner
    raise UserError(PACKED_TOO_OFTEN)


@contextmanager
def open_zip(source: Source) -> Iterator[ZipFile]:
    with source.open_bytes() as file, ZipFile(file) as archive:
        check_members(archive)
        yield archive


def check_members(archive: ZipFile) -> None:
    check_size(sum(member.file_size for member in archive.infolist()), unpacked=True)
    for member in archive.infolist():
        if member.flag_bits & _ENCRYPTED:
            raise UserError("The zip has a password: pack it again without one.")
        # Python unpacks the other methods without any bound on memory.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise UserError(
                f"{quoted(name_of(member))} is packed by an unusual method: "
                'pack it again as a plain zip ("Deflate").'
            )


def files_in(archive: ZipFile) -> list[ZipInfo]:
    """The user's own files, in the order in which they are stored."""
    files = (m for m in archive.infolist() if not is_litter(name_of(m)))
    return sorted((m for m in files if name_of(m)[-1:] != "/"), key=lambda m: m.header_offset)


def name_of(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    # macOS writes UTF-8 without saying so, and Python then reads the name as DOS would.
    if not member.flag_bits & _NAME_IN_UTF8:
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _inner(source: Source) -> Source | None:
    if source.starts_with(GZIP):
        return Source(partial(_open_gzip, source), without_gz(source.name), source.options)
    if is_zip(source):
        with open_zip(source) as archive:
            files = files_in(archive)
        if len(files) == 1:
            opener = partial(_open_member, source, files[0])
            return Source(opener, name_of(files[0]), source.options)
    return None


@contextmanager
def _open_gzip(source: Source) -> Iterator[IO[bytes]]:
    with source.open_bytes() as file, gzip.open(file) as inner:
        yield cast(IO[bytes], inner)


@contextmanager
def _open_member(source: Source, member: ZipInfo) -> Iterator[IO[bytes]]:
    with open_zip(source) as archive, archive.open(member) as inner:
        yield inner
