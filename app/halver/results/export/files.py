"""Any table as a file to download."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from halver.errors import UserError
from halver.formats.names import unused_name
from halver.formats.table import Cell, ExportTable
from halver.formats.writers import WRITERS
from halver.store.pacing import paced


@dataclass(frozen=True)
class Export:
    file_name: str
    media_type: str
    chunks: Iterator[bytes]


def check_format(file_format: str, known: Collection[str]) -> None:
    if file_format not in known:
        raise UserError(f"The format must be one of {', '.join(known)}.")


def table_file(stem: str, file_format: str, table: ExportTable) -> Export:
    check_format(file_format, WRITERS)
    writer = WRITERS[file_format]
    chunks = writer.write(replace(table, rows=paced(table.rows)))
    first = list(islice(chunks, 1))  # now, while a writer's refusal can still reach the user
    return Export(f"{stem}.{file_format}", writer.media_type, chain(first, chunks))


def with_added_columns(
    uploaded: Sequence[str],
    added: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    text_columns: Sequence[str],
) -> ExportTable:
    """A user's columns, renamed where they must be, with Halver's after them."""
    taken, names = {*uploaded, *added}, {}
    for name in uploaded:
        names[name] = unused_name(name, taken, suffix="_original") if name in added else name
        taken.add(names[name])
    return ExportTable([*names.values(), *added], rows, [names.get(c, c) for c in text_columns])
