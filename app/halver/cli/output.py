"""Where a command writes its table or archive, and in which format."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from halver.errors import UserError

Format = Annotated[
    str | None,
    typer.Option("--format", help="csv, xlsx, jsonl or ris. Default: the output's ending, or csv."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="A file to write, instead of printing."),
]


def chosen_format(named: str | None, output: Path | None) -> str:
    from halver.formats.writers import WRITERS

    ending = output.suffix.lower().removeprefix(".") if output else ""
    return (named or (ending if ending in WRITERS else "csv")).lower()


def write(chunks: Iterable[bytes], output: Path | None) -> None:
    """An existing file is replaced only once the new one is complete."""
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():  # a pipe or a device
        with output.open("wb") as stream:
            stream.writelines(chunks)
    elif not output.parent.is_dir():
        raise UserError(f"There is no folder “{output.parent}” to write in.")
    else:
        target = output.resolve()
        unfinished = target.with_name(f"{target.name}.unfinished")
        try:
            with unfinished.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave neither whole
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
