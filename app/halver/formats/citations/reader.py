"""Read references in RIS, PubMed's or Web of Science's tagged form."""

from collections.abc import Iterator
from itertools import dropwhile

from halver.errors import UserError
from halver.formats.citations.cells import cells_of
from halver.formats.citations.entries import Citation, read_entries
from halver.formats.citations.styles import Style
from halver.formats.json_files.records import check_nesting
from halver.formats.limits import check_cell_length, check_column_count
from halver.formats.names import unique_names
from halver.formats.source import Source
from halver.formats.table import Row, RowWarnings, Table, cell_text
from halver.formats.vocabulary import EXPORT_ID

_NO_END = (
    "Line {line} starts a reference that has no ER line at its end{count}; it was kept, "
    "but check that the file is not cut short."
)
_TWO_TITLES = (
    "Line {line} starts a reference with more than one title{count}; "
    "check that it is not two references run together."
)


def open_citations(source: Source, style: Style) -> Table:
    seen: dict[str, None] = {}
    exported: dict[str, None] = {}
    warnings = RowWarnings()
    for entry in read_entries(source, style):
        cells = cells_of(entry, style)
        seen |= dict.fromkeys(cells)
        exported |= dict.fromkeys(dropwhile(EXPORT_ID.__ne__, cells))
        check_nesting(cells, entry.line)
        check_column_count(len(seen), entry.line)
        check_cell_length(max(len(cell_text(v)) for v in cells.values()), f"Line {entry.line}")
        _warn_about(entry, style, warnings)
    if not seen:
        raise UserError(
            f"The file holds no {style.name} references: none has a {style.start} line."
        )
    # As in any export, Halver's own columns come last.
    names = [name for name in seen if name not in exported] + list(exported)
    columns = unique_names(names)

    def rows() -> Iterator[Row]:
        for entry in read_entries(source, style):
            cells = cells_of(entry, style)
            values = (cells.get(name, "") for name in names)
            yield Row(entry.line, dict(zip(columns, values, strict=True)))

    return Table(columns, warnings.notes(), rows)


def _warn_about(entry: Citation, style: Style, warnings: RowWarnings) -> None:
    if style.end and not entry.ended:
        warnings.add(_NO_END, entry.line)
    if any(len(set(entry.values(tag))) > 1 for tag in style.fields["title"]):
        warnings.add(_TWO_TITLES, entry.line)
