"""The formats of an export, by file extension."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from halver.formats.delimited.writer import csv_pieces
from halver.formats.json_files.writer import jsonl_pieces
from halver.formats.references.writer import ris_pieces
from halver.formats.table import ExportTable
from halver.formats.workbook.writer import xlsx_pieces

_CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True)
class Writer:
    title: str
    media_type: str
    pieces: Callable[[ExportTable], Iterator[bytes]]
    for_documents_only: bool = False
    """Not for other tables, such as the log of answers."""

    def write(self, table: ExportTable) -> Iterator[bytes]:
        """Stream the file in chunks, since sending it a row at a time is slow.

        A table that does not fit the format is a `UserError` before the first chunk.
        """
        chunk = bytearray()
        for piece in self.pieces(table):
            chunk += piece
            if len(chunk) >= _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        if chunk:
            yield bytes(chunk)


WRITERS: dict[str, Writer] = {
    "csv": Writer("CSV", "text/csv; charset=utf-8", csv_pieces),
    "xlsx": Writer(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", xlsx_pieces
    ),
    "jsonl": Writer("JSON Lines", "application/x-ndjson", jsonl_pieces),
    "ris": Writer(
        "RIS, for reference managers",
        "application/x-research-info-systems",
        ris_pieces,
        for_documents_only=True,
    ),
}
