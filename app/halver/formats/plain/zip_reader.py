"""Read a zip of text files, one document to a file."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from halver.errors import UserError
from halver.formats.citations.styles import STYLES
from halver.formats.encodings import (
    SAMPLE_BYTES,
    detect_encoding,
    encoding_guess,
    encoding_notes,
    unicode_encoding,
)
from halver.formats.limits import check_cell_length, check_row_count
from halver.formats.names import listing, quoted
from halver.formats.packing import files_in, is_zip, name_of, open_zip
from halver.formats.source import Source
from halver.formats.table import Cell, Row, Table

# Mail folders and some corpora number their files and give them no extension.
_TEXT_EXTENSION = re.compile(r"(\.(txt|text|md|markdown|rst|eml|log|\d+))?", re.IGNORECASE)
_MOST_BYTES_PER_CHAR = 4


def open_zip_of_texts(source: Source) -> Table:
    if not is_zip(source):
        raise UserError("The file is not a zip: choose another format.")
    with open_zip(source) as archive:
        texts, others = _texts_and_others(archive)
        older = source.options.encoding or _older_encoding(archive, texts)
    folders = {PurePosixPath(name_of(member)).parent for member in texts}
    columns = ["file_name", "text", "folder"][: 3 if len(folders) > 1 else 2]

    def rows() -> Iterator[Row]:
        with open_zip(source) as archive:
            for number, member in enumerate(texts, 1):
                name = name_of(member)
                text = _decoded(_read(archive, member), name, older)
                cells: list[Cell] = [name, text, PurePosixPath(name).parent.name]
                yield Row(number, dict(zip(columns, cells, strict=False)))

    for row in rows():
        _check(str(row.cells["text"]), str(row.cells["file_name"]))
    notes = (
        [f"Files that are not plain text were left out: {listing(others, 5)}."] if others else []
    )
    if older is None:
        return Table(columns, notes, rows)
    if not source.options.encoding:
        notes += encoding_notes(older, "Some of the text")
    return Table(columns, notes, rows, [encoding_guess(older)])


def _texts_and_others(archive: ZipFile) -> tuple[list[ZipInfo], list[str]]:
    """The text files, and the names of the others."""
    names = archive.namelist()
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= set(names):
        raise UserError(
            "This is a word processor's document or a presentation, which Halver does not read: "
            "save it as plain text and upload that."
        )
    texts, others = [], []
    for member in files_in(archive):
        if _TEXT_EXTENSION.fullmatch(PurePosixPath(name_of(member)).suffix):
            texts.append(member)
        else:
            others.append(name_of(member))
    if not texts and not others:
        raise UserError("The zip is empty.")
    # A README beside the tables is not the corpus.
    if len(texts) <= len(others) and len(texts) < 3:
        raise UserError(
            f"The zip holds {listing(others, 3)} rather than text files: "
            "unpack it, and upload the tables or lists of references in it."
        )
    check_row_count(len(texts))
    return texts, others


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    check_cell_length(member.file_size // _MOST_BYTES_PER_CHAR, quoted(name_of(member)))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _older_encoding(archive: ZipFile, texts: list[ZipInfo]) -> str | None:
    """One guess for all files that are not in Unicode, since each has too few accents to tell."""
    sample = bytearray()
    for member in texts:
        if unicode_encoding(data := _read(archive, member)) is None:
            sample += data + b"\n"
        if len(sample) > SAMPLE_BYTES:
            break
    return detect_encoding(bytes(sample)) if sample else None


def _decoded(data: bytes, name: str, older: str | None) -> str:
    try:
        return data.decode(unicode_encoding(data) or older or "utf-8")
    except UnicodeError as error:
        raise UserError(
            f"{quoted(name)} in the zip is damaged or mixes encodings: save it again as UTF-8."
        ) from error


def _check(text: str, name: str) -> None:
    check_cell_length(len(text), quoted(name))
    if 10 * text.count("\0") > len(text):
        raise UserError(f"{quoted(name)} in the zip is not plain text: save it again as UTF-8.")
    if any(style.opening.match(text) for style in STYLES):
        raise UserError(
            f"{quoted(name)} in the zip is a list of references, not one document: "
            "unpack the zip and upload its files."
        )
