"""A bundle holds the texts of an upload's documents, so that each file is parsed only once.

After its mark and a hash of the files, each line is a JSON object with one document's cells.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from halver.errors import UserError
from halver.formats.documents.kinds import PROBLEM, UNDECODED, Cells
from halver.formats.documents.splitting import pieces, split_guess
from halver.formats.encodings import SAMPLE_BYTES, detect_encoding, encoding_guess, encoding_notes
from halver.formats.limits import check_row_count
from halver.formats.names import listing
from halver.formats.source import Opener, Source
from halver.formats.table import Cell, Row, Table

MARK = b"\0halver-documents "
_COLUMNS = "id file_name subject title text folder sender recipients date attachments".split()  # noqa: SIM905


def line_of(file_name: str, cells: Cells) -> bytes:
    line = json.dumps({"file_name": file_name, **cells}, ensure_ascii=False)
    return line.encode(errors="replace") + b"\n"


def left_out_notes(left_out: Iterable[tuple[str, str]]) -> list[str]:
    """From pairs of a name and a cause, one note for each cause."""
    names = defaultdict(list)
    for name, cause in left_out:
        names[cause].append(name if len(name) <= 60 else f"…{name[-59:]}")
    return [
        f"Left out {len(each):,} file{'s' * (len(each) > 1)}: {listing(each)}. {cause}"
        for cause, each in names.items()
    ]


def failures_if_empty(bundle: Path) -> list[tuple[str, str]] | None:
    """Each file's name with why it was left out, or None if the bundle has a document."""
    failures = []
    for cells in _stored(lambda: bundle.open("rb")):
        if PROBLEM not in cells:
            return None
        failures.append((cells["file_name"], cells[PROBLEM]))
    return failures


def is_bundle(source: Source) -> bool:
    return source.starts_with(MARK)


def open_bundle(source: Source) -> Table:
    if not is_bundle(source):
        raise UserError("The file is no PDF, Word file, e-mail or web page: choose another format.")
    split = source.options.split or "file"
    filled, folders, left_out, sample, count = {"text"}, set(), [], bytearray(), 0
    for cells in _stored(source.open_bytes):
        if PROBLEM in cells:
            left_out.append((cells.get("id", cells["file_name"]), cells[PROBLEM]))
            continue
        count += 1
        filled |= {name for name, value in cells.items() if value}
        folders.add(PurePosixPath(cells["file_name"]).parent)
        # One guess for all files that are not in Unicode, since each has too few accents to tell.
        if UNDECODED in cells and len(sample) <= SAMPLE_BYTES:
            sample += cells[UNDECODED].encode("latin-1") + b"\n"
    encoding = sample and (source.options.encoding or detect_encoding(bytes(sample)))
    filled |= {"folder"} if len(folders) > 1 else set()
    filled |= {"id"} if split != "file" else set()
    filled -= {"title"} if "subject" in filled else set()
    columns = [column for column in _COLUMNS if column in filled]

    def rows() -> Iterator[Row]:
        readable = (
            _decoded(each, encoding or "")
            for each in _stored(source.open_bytes)
            if PROBLEM not in each
        )
        parts = (part for cells in readable for part in _parts(cells, split))
        for number, cells in enumerate(parts, 1):
            check_row_count(number)
            row: dict[str, Cell] = {column: cells.get(column, "") for column in columns}
            yield Row(number, row)

    notes, guesses = left_out_notes(left_out), [split_guess(split)]
    if count > 1 and split == "file":
        notes.insert(0, f"Each of the {count:,} files or messages is one document.")
    if encoding:
        guesses.insert(0, encoding_guess(encoding))
        notes += [] if source.options.encoding else encoding_notes(encoding, "Some of the text")
    # A title above each of its paragraphs would outweigh them.
    text = [c for c in ("subject", "title") if c in columns and split == "file"] + ["text"]
    with source.open_bytes() as file:
        content_hash = file.readline().removeprefix(MARK).strip().decode(errors="replace")
    return Table(columns, notes, rows, guesses, text=text, content_hash=content_hash)


def _stored(open_bytes: Opener) -> Iterator[Cells]:
    with open_bytes() as file:
        file.readline()
        yield from map(json.loads, file)


def _decoded(cells: Cells, encoding: str) -> Cells:
    if UNDECODED in cells:
        cells["text"] = cells[UNDECODED].encode("latin-1").decode(encoding, "replace")
    return cells


def _parts(cells: Cells, split: str) -> Iterator[Cells]:
    name = cells["file_name"]
    folder = PurePosixPath(name).parent.name
    cells = {"id": name, "folder": folder, "subject": cells.get("title", "")} | cells
    if split == "file":
        yield cells
        return
    for number, (_, text) in enumerate(pieces(io.StringIO(cells["text"], newline=""), split), 1):
        yield cells | {"id": f"{cells['id']}:{number}", "text": text}
