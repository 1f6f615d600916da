"""Read JSON Lines: one object to a line."""

import json
import re
from collections.abc import Iterator

from halver.errors import UserError
from halver.formats.json_files.decoding import DECODER, cause, plain_errors
from halver.formats.json_files.pages import without_pages
from halver.formats.json_files.records import table_of
from halver.formats.source import Source
from halver.formats.table import Cell, Table, is_blank

_OPENS_OVER_LINES = re.compile(r"\s*+(\[|\{[ \t]*+[\r\n])")


def is_jsonl(source: Source) -> bool:
    """Under any other name, such a file is read just as well as JSON."""
    return source.extension in (".jsonl", ".ndjson") and not _OPENS_OVER_LINES.match(source.head)


def open_jsonl(source: Source) -> Table:
    def records() -> Iterator[tuple[int, Cell]]:
        for line, text in enumerate(source.lines(), 1):
            if not is_blank(text):
                yield line, _parse(text, line)

    return table_of(lambda: without_pages(records()))


def _parse(text: str, line: int) -> Cell:
    try:
        with plain_errors(line):
            record: Cell = DECODER.decode(text.lstrip("\ufeff").rstrip(", \t\r\n"))
    except json.JSONDecodeError as error:
        raise UserError(
            f"Line {line} is not valid JSON at character {error.pos + 1} ({cause(error)}): "
            "each line must hold one whole object."
        ) from error
    return record
