"""Open an uploaded file, whatever its format."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from halver.errors import UserError
from halver.formats.delimited.reader import open_csv
from halver.formats.documents.bundle import is_bundle, open_bundle
from halver.formats.encodings import encoding_guess, encoding_notes
from halver.formats.json_files.lines_reader import is_jsonl, open_jsonl
from halver.formats.json_files.reader import is_json, open_json
from halver.formats.json_files.whole_texts import with_whole_texts
from halver.formats.limits import check_size
from halver.formats.names import listing, quoted
from halver.formats.options import ReadOptions
from halver.formats.packing import DAMAGED_PACKING, UNPACKING_ERRORS, unpacked
from halver.formats.parquet import is_parquet, open_parquet
from halver.formats.plain_text import is_plain_text, open_lines
from halver.formats.references import bibtex, endnote
from halver.formats.references.abstracts import with_note_on_abstracts
from halver.formats.references.decisions import with_decisions
from halver.formats.references.fields import holds_references
from halver.formats.references.reader import (
    open_bibtex,
    open_citations,
    open_endnote,
    open_endnote_xml,
)
from halver.formats.references.styles import PUBMED, RIS, WEB_OF_SCIENCE, Style
from halver.formats.source import Source, cannot_open
from halver.formats.table import Guess, Table
from halver.formats.unsupported import refuse_unsupported
from halver.formats.workbook.reader import is_workbook, open_workbook


@dataclass(frozen=True)
class Reader:
    title: str
    recognises: Callable[[Source], bool]
    open: Callable[[Source], Table]
    reads_text: bool = True


def _references(style: Style) -> Reader:
    return Reader(
        f"References ({style.name})", style.recognises, partial(open_citations, style=style)
    )


# The first match wins. CSV comes last, since it has no mark of its own.
READERS = {
    "workbook": Reader("An Excel or OpenDocument workbook", is_workbook, open_workbook, False),
    "zip": Reader("Documents, zipped or loose", is_bundle, open_bundle, False),
    "parquet": Reader("Parquet", is_parquet, open_parquet, False),
    "jsonl": Reader("JSON Lines", is_jsonl, open_jsonl),
    "json": Reader("JSON", is_json, open_json),
    "pubmed": _references(PUBMED),
    "wos": _references(WEB_OF_SCIENCE),
    "ris": _references(RIS),
    "bibtex": Reader("References (BibTeX)", bibtex.is_bibtex, open_bibtex),
    "endnote": Reader("References (EndNote tagged)", endnote.is_tagged, open_endnote),
    "endnote-xml": Reader("References (EndNote XML)", endnote.is_xml, open_endnote_xml),
    "text": Reader("Plain text, one document a line", is_plain_text, open_lines),
    "csv": Reader("A table (CSV)", lambda _: True, open_csv),
}
FORMATS = {name: reader.title for name, reader in reversed(READERS.items())}


def open_table(path: Path, file_name: str, options: ReadOptions | None = None) -> Table:
    """Check the whole file and find its columns. `file_name` is the user's name for it."""
    try:
        check_size(path.stat().st_size, unpacked=False)
        source = Source(lambda: path.open("rb"), file_name, options or ReadOptions())
        return _open(unpacked(source))
    except UNPACKING_ERRORS as error:
        raise UserError(DAMAGED_PACKING) from error
    except OSError as error:
        raise UserError(cannot_open(error)) from error


def format_of(source: Source, without: Container[str] = ()) -> str | None:
    readers = ((name, reader) for name, reader in READERS.items() if name not in without)
    return next((name for name, reader in readers if reader.recognises(source)), None)


def _open(source: Source) -> Table:
    name = "zip" if is_bundle(source) else source.options.format
    if name is None:
        name = format_of(source) or "csv"
        if name in ("text", "csv"):
            refuse_unsupported(source)
    elif name not in READERS:
        raise UserError(f"There is no format {quoted(name)}: choose from {listing([*FORMATS])}.")
    table = with_whole_texts(replace(READERS[name].open(source), format=name))
    if holds_references(table.columns):
        table = with_note_on_abstracts(table)
        table = with_decisions(table, source if READERS[name].reads_text else None)
    if not READERS[name].reads_text:
        return table
    formats = [(choice, FORMATS[choice]) for choice in dict.fromkeys([name, "csv", "text"])]
    guesses = [encoding_guess(source.encoding), Guess("format", "Format", name, formats)]
    notes = [] if source.options.encoding else encoding_notes(source.encoding)
    return replace(table, notes=notes + table.notes, guesses=guesses + table.guesses)
