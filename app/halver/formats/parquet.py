"""Read Parquet. Its rows are records like those of JSON, and are flattened in the same way."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import SEEK_END
from typing import Any

import numpy as np
from arro3.core import DataType, RecordBatch
from arro3.io import read_parquet

from halver import exact_json
from halver.errors import UserError
from halver.formats.json_files.records import table_of
from halver.formats.limits import check_column_count, check_row_count, check_size
from halver.formats.names import unique_names
from halver.formats.signatures import PARQUET
from halver.formats.source import Source
from halver.formats.table import Cell, Table

_DAMAGED = "The Parquet file is damaged or cut short: save or download it again."
# Few, since one long value may be repeated in every row.
_ROWS_AT_ONCE = 64
_LONGEST_CODE = 32


def is_parquet(source: Source) -> bool:
    return source.starts_with(PARQUET + b"\x15") or source.extension == ".parquet"


def open_parquet(source: Source) -> Table:
    count = size = 0
    for batch in _batches(source):  # quick, as no value is turned into Python's yet
        check_column_count(batch.num_columns, 1)
        check_row_count(count := count + batch.num_rows)
        check_size(size := size + batch.nbytes, unpacked=True)
    converter = _Converter()

    def records() -> Iterator[tuple[int, Cell]]:
        return enumerate((row for batch in _batches(source) for row in converter.rows(batch)), 1)

    table = table_of(records)
    notes = ["Pictures and other binary values were left out."] * converter.met_binary
    return replace(table, notes=notes + table.notes)


def _batches(source: Source) -> Iterator[RecordBatch]:
    with source.open_bytes() as file:
        file.seek(max(file.seek(0, SEEK_END) - len(PARQUET), 0))
        if file.read() != PARQUET:
            raise UserError(_DAMAGED)
        file.seek(0)
        with _plain_errors():
            yield from read_parquet(file, batch_size=_ROWS_AT_ONCE)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """The library raises a bare `Exception`, or panics, which is not even that."""
    try:
        yield
    except (GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise UserError(_DAMAGED) from error


class _Converter:
    met_binary = False

    def rows(self, batch: RecordBatch) -> Iterator[dict[str, Cell]]:
        with _plain_errors():
            columns = [(column.to_pylist(), column.type) for column in batch.columns]
        cells = [
            [self._cell(v, DataType.is_float32(kind)) for v in values] for values, kind in columns
        ]
        names = unique_names(batch.column_names)
        return (dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True))

    def _cell(self, value: Any, is_short_float: bool = False) -> Cell:
        match value:
            case str() | int() | None:
                return value
            case float() if not math.isfinite(value):
                return None if math.isnan(value) else str(value)
            case float():
                return float(str(np.float32(value))) if is_short_float else value
            case Decimal():
                written = f"{value:f}"
                return exact_json.number(written) if "." in written else int(written)
            case datetime():
                return value.isoformat(" ").removesuffix(" 00:00:00")
            case date() | time() | timedelta():
                return str(value)
            case bytes():
                return self._binary(value)
            case dict():
                return {name: self._cell(item) for name, item in value.items()}
            case [tuple(), *_]:  # a map
                return {str(name): self._cell(item) for name, item in value}
            case list():
                return [self._cell(item) for item in value]
        return str(value)

    def _binary(self, value: bytes) -> str | None:
        """Older writers store text as binary, and an id may be a few bytes."""
        try:
            return value.decode()
        except UnicodeError:
            self.met_binary |= len(value) > _LONGEST_CODE
            return None if len(value) > _LONGEST_CODE else value.hex()
