"""Tables that are one JSON object: by column, as pandas saves them, or by id."""

from typing import Any

from halver.formats.names import unused_name
from halver.formats.table import Cell
from halver.formats.vocabulary import is_known

_FEWEST_TEXTS = 3


def keyed_records(whole: dict[str, Any]) -> list[Cell] | None:
    """None if the object is no such table."""
    values = list(whole.values())
    kinds = set(map(type, values))
    if kinds == {list} and len(values) > 1 and len(set(map(len, values))) == 1:
        return _if_named([dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)])
    if kinds == {dict}:
        if any(map(is_known, whole)) and all(v.keys() == values[0].keys() for v in values):
            return _if_named([{name: whole[name][row] for name in whole} for row in values[0]])
        if len(values) > 1 and all(_has_text(v) and not _wraps_documents(v) for v in values):
            return _with_keys(whole)
    if kinds == {str} and len(values) >= _FEWEST_TEXTS and not any(map(is_known, whole)):
        return _with_keys({key: {"text": text} for key, text in whole.items()})
    return None


def _if_named(records: list[Cell]) -> list[Cell] | None:
    """Lists of objects, such as `posts` and `comments`, are tables of their own."""
    return records if any(map(_has_text, records)) else None


def _has_text(record: Cell) -> bool:
    items = record.items() if isinstance(record, dict) else ()
    return any(is_known(name) and isinstance(value, str) for name, value in items)


def _wraps_documents(record: dict[str, Any]) -> bool:
    return any(any(map(_has_text, inner)) for inner in record.values() if isinstance(inner, list))


def _with_keys(records: dict[str, dict[str, Any]]) -> list[Cell]:
    name = unused_name("id", set().union(*records.values()), prefix="key_")
    return [{name: key, **record} for key, record in records.items()]
