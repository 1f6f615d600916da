"""A table's rows as JSON, and back, checked against the types that the table's class declares."""

import base64
import json
import math
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Column, LargeBinary, Table
from sqlalchemy.sql.schema import CallableColumnDefault, ScalarElementColumnDefault

from halver import exact_json
from halver.formats.table import storable
from halver.store.base import Base

Row = dict[str, Any]

_NAMES = ("columns", "class_names", "reasons", "words_for", "words_against")


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


_dumps = exact_json.encoder(default=_as_text)


def to_line(row: Mapping[Any, Any]) -> bytes:
    return _dumps(dict(row)).encode() + b"\n"


class RowReader:
    """Raises `ValueError` for a row that the table should not hold."""

    def __init__(self, table: Table) -> None:
        mapper = next(m for m in Base.registry.mappers if m.local_table is table)
        hints = get_type_hints(mapper.class_)
        self._table = table
        self._types = {
            column.name: TypeAdapter(get_args(hints[mapper.get_property_by_column(column).key])[0])
            for column in table.columns
        }

    def __call__(self, line: bytes) -> Row:
        row = json.loads(line, parse_float=_finite, parse_constant=_finite)
        if not isinstance(row, dict):
            raise ValueError("it is not a row")
        for name, value in row.items():
            if name not in self._types:
                raise ValueError("it has a column that only a newer Halver could know")
            try:
                row[name] = self._value(name, value)
            except (ValueError, TypeError):
                raise ValueError(f"its “{name}” is not valid") from None
        for column in self._table.columns:
            if column.name not in row and (column.default is not None or column.nullable):
                row[column.name] = _default(column)
        return row

    def _value(self, name: str, given: Any) -> Any:
        kind = self._table.c[name].type
        if isinstance(kind, LargeBinary) and given is not None:
            given = base64.b64decode(given, validate=True)
        value = self._types[name].validate_python(given)
        match value:
            case str() if storable(value) != value:
                raise ValueError
            case list() if name in _NAMES and any(storable(each) != each for each in value):
                raise ValueError
            case int() if abs(value) >= 2 ** (63 if isinstance(kind, BigInteger) else 31):
                raise ValueError
            case float() if not math.isfinite(value):
                raise ValueError
            case datetime() if value.tzinfo is None or not 1 < value.year < 9999:
                raise ValueError
        return value


def _finite(written: str) -> float | Decimal:
    """Inside JSON, SQLite would store what Postgres refuses."""
    number = exact_json.number(written)
    require(math.isfinite(number), "it holds a number that is not finite")
    return number


def _default(column: Column[Any]) -> Any:
    if isinstance(column.default, CallableColumnDefault):
        return column.default.arg(None)  # type: ignore[arg-type]
    return column.default.arg if isinstance(column.default, ScalarElementColumnDefault) else None
