"""Sizes far above real use. Past them a file is refused, so that it cannot exhaust the server."""

from halver.errors import UserError

# Packed or unpacked.
MAX_FILE_BYTES = 2 * 1024**3
# Lower, because a sheet is held in memory.
MAX_WORKBOOK_BYTES = 1024**3
# Lines count as rows, since they can be counted at once.
MAX_ROWS = 30_000_000
MAX_CELL_CHARS = 10_000_000
# JSON may spell one character with six.
MAX_LINE_CHARS = 64_000_000
MAX_COLUMNS = 20_000
MAX_NESTING = 100
MAX_PACKING_LAYERS = 3
# In an upload's folders and zips together.
MAX_FILES = 1_000_000
MAX_TABLES = 100
# A document is held in memory.
MAX_DOCUMENT_BYTES = 256 * 1024**2
MAX_WORD_XML_BYTES = 64 * 1024**2
MAX_PDF_PAGES = 5_000


def check_size(size: int, *, unpacked: bool) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(
            f"The file {'unpacks to more' if unpacked else 'is larger'} than the limit of "
            f"{MAX_FILE_BYTES / 1024**3:g} GiB: split it and upload the parts."
        )


def check_workbook_size(size: int) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise UserError(
            f"The workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES / 1024**3:g} GiB: "
            'save the sheet as "CSV UTF-8" and upload that.'
        )


def check_document_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UserError(f"The file is larger than a document's {MAX_DOCUMENT_BYTES >> 20} MiB.")


def check_file_count(count: int) -> None:
    if count > MAX_FILES:
        raise UserError(
            f"There are more than the limit of {MAX_FILES:,} files: upload them in parts."
        )


def check_table_count(count: int) -> None:
    if count > MAX_TABLES:
        raise UserError(
            f"There are more than the limit of {MAX_TABLES} tables or lists of references: "
            "join them, or upload them in parts."
        )


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise UserError(
            f"The file has more than the limit of {MAX_ROWS:,} rows or lines: "
            "split it and upload the parts."
        )


def check_column_count(count: int, line: int) -> None:
    if count > MAX_COLUMNS:
        raise UserError(f"Line {line} takes the file past the limit of {MAX_COLUMNS:,} columns.")


def check_cell_length(length: int, place: str) -> None:
    if length > MAX_CELL_CHARS:
        raise UserError(
            f"{place} has a value longer than the limit of {MAX_CELL_CHARS:,} characters."
        )
