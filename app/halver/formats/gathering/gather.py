"""Each table or list of references is a source file of its own. All documents together are one."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from halver.errors import UserError
from halver.formats.documents.bundle import failures_if_empty, left_out_notes
from halver.formats.gathering.bundling import Bundling
from halver.formats.gathering.given_files import FileOpener, GivenFile, Unpacker, ending_of
from halver.formats.gathering.sorting import sort
from halver.formats.limits import MAX_TABLES, check_file_count, check_size
from halver.formats.names import listing
from halver.formats.options import ReadOptions
from halver.formats.packing import is_litter
from halver.formats.readers import open_table
from halver.formats.signatures import (
    CSV_ENDINGS,
    JSON_ENDINGS,
    PARQUET,
    PDF,
    TABLE_ENDINGS,
    TEXT_ENDINGS,
    WORKBOOK_ENDINGS,
    ZIPS,
)
from halver.formats.table import Table
from halver.processes import Caps, caps_for, pool

Named = tuple[str, Path]
"""A file under the user's name for it. A name with a slash is that of a file in a folder."""

_SECONDS_A_FILE = 0.005
# Their readers are bounded by `limits.py` alone.
_READ_WITHIN_LIMITS = (*CSV_ENDINGS, *JSON_ENDINGS, *WORKBOOK_ENDINGS, ".ris", ".nbib", ".ciw")


@dataclass
class Gathered:
    files: list[Named]
    """To be opened with `open_table`."""
    notes: list[str] = field(default_factory=list)
    """On the files that were left out."""


def named_files(paths: Sequence[Path]) -> list[Named]:
    """The files, and all that the folders hold."""
    found: list[Named] = []
    for path in paths:
        if not path.is_dir():
            found.append((path.name, path))
            continue
        top = path.resolve().name or "folder"
        inside = sorted(each for each in path.rglob("*") if each.is_file())
        named = ((each.relative_to(path).as_posix(), each) for each in inside)
        found += [(f"{top.lstrip('.')}/{name}", each) for name, each in named]
    return found


def gather(given: Sequence[Named], folder: Path, options: ReadOptions) -> Gathered:
    """What has to be unpacked or bundled is put into `folder`."""
    if len(given) != 1:
        given = [(name, path) for name, path in given if not is_litter(name)]
    if not given:
        raise UserError("The folder holds no files.")
    check_file_count(len(given))
    if missing := [name for name, path in given if not path.is_file()]:
        raise UserError(f"The file {listing(missing, 5)} cannot be opened: there is no such file.")
    are_plain = (
        _is_plain_table(*file, is_alone=len(given) == 1, options=options) for file in given
    )
    if len(given) <= MAX_TABLES and all(are_plain):
        return Gathered(list(given))

    sizes = {path: path.stat().st_size for _, path in given}
    largest = max(sizes, key=sizes.__getitem__)
    check_size(sizes[largest], unpacked=False)
    seconds = caps_for(largest).seconds + 5e-6 * sum(sizes.values()) + _SECONDS_A_FILE * len(given)
    work = partial(_sorted, given=given, folder=folder, options=options)
    files, bundle_name, left_out = pool.read(largest, work, Caps(caps_for(largest).memory, seconds))
    if bundle_name:
        (bundling := Bundling(folder)).run(largest)
        if (unread := pool.read(bundling.path, failures_if_empty)) is None:
            files.append((bundle_name, bundling.path))
        else:
            left_out += unread
    if not files and len(left_out) == 1 and left_out[0][0] == given[0][0]:
        raise UserError(left_out[0][1])
    if not files:
        raise UserError(" ".join(["Nothing could be read.", *left_out_notes(left_out)]))
    return Gathered(files, left_out_notes(left_out))


def try_in_child(name: str, path: Path, options: ReadOptions | None = None) -> None:
    """A command reads tables uncapped, so a risky kind is first tried in a capped process."""
    if _is_parquet(path) or ending_of(name) not in _READ_WITHIN_LIMITS:
        pool.read(path, lambda file: open_table(file, name, options).columns)


@contextmanager
def open_alone(path: Path) -> Iterator[Table]:
    """The one table that a file, a folder or a zip gives."""
    with TemporaryDirectory() as folder:
        found = gather(named_files([path]), Path(folder), ReadOptions())
        if len(found.files) > 1:
            names = listing([name for name, _ in found.files], 5)
            raise UserError(f"This holds {names}: give one of them at a time.")
        name, file = found.files[0]
        try_in_child(name, file)
        table = open_table(file, name)
        yield replace(table, notes=table.notes + found.notes)


def _is_plain_table(name: str, path: Path, is_alone: bool, options: ReadOptions) -> bool:
    """Most uploads need no sorting, and so no child process for it."""
    ending = ending_of(name)
    is_lone_text = is_alone and ending in TEXT_ENDINGS and options.format != "zip"
    if "/" in name or not (is_lone_text or ending in TABLE_ENDINGS):
        return False
    with path.open("rb") as file:
        is_misnamed = file.read(len(PDF)).startswith((PDF, *ZIPS))
    return ending in WORKBOOK_ENDINGS or not is_misnamed


def _sorted(
    _: Path, given: Sequence[Named], folder: Path, options: ReadOptions
) -> tuple[list[Named], str, list[tuple[str, str]]]:
    """The tables, the name of the bundle if there are documents, and what is left out."""
    loose = [GivenFile(name, str(path), container=_top_folder(name)) for name, path in given]
    with FileOpener() as opener:
        entries = list(Unpacker(opener, folder).entries(loose))
        found = sort(entries, opener, folder, options)
    tables = [(table.name, Path(table.path)) for table in found.tables]
    # A packed table is opened as it came, unless its reader has to jump about in it.
    if len(tables) == len(entries) == 1 and not _is_parquet(tables[0][1]):
        return list(given), "", []
    if not (documents := found.documents):
        return tables, "", found.left_out

    origins = list(dict.fromkeys(entry.container or entry.name for entry in documents))
    if len(origins) > 1:  # two zips may well use the same names
        documents = [_under_container(entry) for entry in documents]
    content_hash = ""
    if len(given) == 1:
        with given[0][1].open("rb") as file:
            content_hash = hashlib.file_digest(file, "sha256").hexdigest()
    Bundling(folder).prepare(documents, content_hash)
    more = f" and {len(origins) - 1:,} more" if len(origins) > 1 else ""
    return tables, origins[0] + more, found.left_out


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(PARQUET)) == PARQUET


def _top_folder(name: str) -> str:
    return name.partition("/")[0] if "/" in name else ""


def _under_container(entry: GivenFile) -> GivenFile:
    if entry.container in ("", _top_folder(entry.name)):
        return entry
    return replace(entry, name=f"{entry.container}/{entry.name}")
