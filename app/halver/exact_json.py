"""JSON in which a number keeps its spelling. As an id, a class or a section, 1.10 is not 1.1."""

import json
from typing import Any


class _SpelledNumber(float):
    spelling: str


def number(written: str) -> float:
    """For a decoder's `parse_float`."""
    if repr(value := float(written)) == written:
        return value
    spelled = _SpelledNumber(value)
    spelled.spelling = written
    return spelled


_DECODER = json.JSONDecoder(parse_float=number)
_ENCODER = json.JSONEncoder()
_PLAIN_KINDS = frozenset({str, int, float, bool, type(None)})

UNESCAPED = json.JSONEncoder(ensure_ascii=False)


def loads(text: str | bytes) -> Any:
    return _DECODER.decode(text if isinstance(text, str) else text.decode())


def dumps(value: object, encoder: json.JSONEncoder = _ENCODER) -> str:
    # The standard encoder has no hook for floats, so it gets only the parts without a spelling.
    if isinstance(value, _SpelledNumber):
        return value.spelling
    if isinstance(value, dict) and _has_spelling(value):
        pairs = (f"{encoder.encode(key)}: {dumps(item, encoder)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list) and _has_spelling(value):
        return "[" + ", ".join(dumps(item, encoder) for item in value) + "]"
    return encoder.encode(value)


def _has_spelling(value: object) -> bool:
    if not isinstance(value, dict | list):
        return isinstance(value, _SpelledNumber)
    items = value.values() if isinstance(value, dict) else value
    return not _PLAIN_KINDS.issuperset(map(type, items)) and any(map(_has_spelling, items))
