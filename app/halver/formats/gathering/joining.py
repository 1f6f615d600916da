"""Join JSON files into one table, where a program has saved one for each day or document."""

from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from halver.errors import UserError
from halver.formats.columns.choice import holds_prose
from halver.formats.gathering.given_files import FileOpener, GivenFile
from halver.formats.json_files.nesting import nested
from halver.formats.json_files.writer import json_line
from halver.formats.limits import check_size
from halver.formats.names import unused_name
from halver.formats.packing import DAMAGED_PACKING, UNPACKING_ERRORS
from halver.formats.readers import open_table

NO_PROSE = "The table holds no texts."


def joined(
    files: Sequence[GivenFile], opener: FileOpener, folder: Path
) -> tuple[GivenFile, list[tuple[str, str]]]:
    """A file of all their records, each with its file's name, and those left out with the cause."""
    path, left_out = folder / uuid4().hex, []
    with path.open("wb") as out:
        for file in files:
            try:
                table = open_table(Path(opener.on_disk(file, folder).path), file.name)
            except (UserError, *UNPACKING_ERRORS) as error:
                cause = str(error) if isinstance(error, UserError) else DAMAGED_PACKING
                left_out.append((file.name, cause))
                continue
            if not holds_prose(table):  # such as the list of a chat's users
                left_out.append((file.name, NO_PROSE))
                continue
            origin = {unused_name("file_name", table.columns, prefix="source_"): file.name}
            for row in table.rows():
                record = nested(row.cells, row.nesting or {}) | origin
                out.write(json_line(record).encode() + b"\n")
            check_size(out.tell(), unpacked=True)
    name = files[0].container.removesuffix(".zip") or f"{len(files):,} files"
    return GivenFile(f"{name}.jsonl", str(path)), left_out
