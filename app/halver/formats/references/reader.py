"""Make a table of a file's references."""

import pickle
import weakref
from collections.abc import Iterator
from itertools import dropwhile
from tempfile import TemporaryFile

from halver.errors import UserError
from halver.formats.json_files.records import check_nesting
from halver.formats.limits import check_cell_length, check_column_count
from halver.formats.names import unique_names
from halver.formats.references import bibtex, endnote
from halver.formats.references.cells import cells_of
from halver.formats.references.styles import RIS, MainFields, Style
from halver.formats.references.tagged import Citation, read_entries
from halver.formats.source import Source
from halver.formats.table import Row, RowWarnings, Table, cell_text
from halver.formats.vocabulary import EXPORT_ID

_TWO_TITLES = (
    "Line {line} starts a reference with more than one title{count}; "
    "check that it is not two references run together."
)


def open_citations(source: Source, style: Style) -> Table:
    lacking = f"{style.name} references: none has a {style.start} line"
    return _table(read_entries(source, style), style.fields, lacking)


def open_bibtex(source: Source) -> Table:
    return _table(bibtex.bibtex_entries(source), bibtex.FIELDS, "BibTeX entries")


def open_endnote(source: Source) -> Table:
    return _table(endnote.tagged_entries(source), RIS.fields, "EndNote references")


def open_endnote_xml(source: Source) -> Table:
    return _table(endnote.xml_entries(source), RIS.fields, "EndNote references")


class _ParsedEntries:
    """Parsing is slow, and an import passes over the rows several times. So they wait on disk."""

    def __init__(self) -> None:
        self._file, self._count = TemporaryFile(), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, entry: Citation) -> None:
        pickle.dump(entry, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Citation]:
        place = 0
        for _ in range(self._count):
            self._file.seek(place)  # another pass may be under way
            entry, place = pickle.load(self._file), self._file.tell()
            yield entry


def _table(entries: Iterator[Citation], fields: MainFields, what: str) -> Table:
    seen: dict[str, None] = {}
    exported: dict[str, None] = {}
    warnings, parsed = RowWarnings(), _ParsedEntries()
    for entry in entries:
        parsed.add(entry)
        cells = cells_of(entry, fields)
        seen |= dict.fromkeys(cells)
        exported |= dict.fromkeys(dropwhile(EXPORT_ID.__ne__, cells))
        check_nesting(cells, entry.line)
        check_column_count(len(seen), entry.line)
        check_cell_length(max(len(cell_text(v)) for v in cells.values()), f"Line {entry.line}")
        _warn_about(entry, fields, warnings)
    if not seen:
        raise UserError(f"The file holds no {what}.")
    # As in any export, Halver's own columns come last.
    names = [name for name in seen if name not in exported] + list(exported)
    columns = unique_names(names)

    def rows() -> Iterator[Row]:
        for entry in parsed:
            cells = cells_of(entry, fields)
            values = (cells.get(name, "") for name in names)
            yield Row(entry.line, dict(zip(columns, values, strict=True)))

    return Table(columns, warnings.notes(), rows)


def _warn_about(entry: Citation, fields: MainFields, warnings: RowWarnings) -> None:
    for warning in entry.warnings:
        warnings.add(warning, entry.line)
    if any(len(set(entry.values(tag))) > 1 for tag in fields["title"]):
        warnings.add(_TWO_TITLES, entry.line)
