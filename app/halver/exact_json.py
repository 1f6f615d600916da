"""JSON in which a number keeps its spelling. As an id, a class or a section, 1.10 is not 1.1."""

import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import simplejson


class _SpelledNumber(Decimal):
    """simplejson writes a decimal as its `str`."""

    spelling: str

    def __str__(self) -> str:
        return self.spelling


def number(written: str) -> float | Decimal:
    """For a decoder's `parse_float`."""
    if repr(value := float(written)) == written:
        return value
    spelled = _SpelledNumber(value)
    spelled.spelling = written
    return spelled


def encoder(**options: Any) -> Callable[[object], str]:
    """With the standard library's defaults, so that bytes and tuples are treated as there."""
    encode: Callable[[object], str] = simplejson.JSONEncoder(
        allow_nan=True, namedtuple_as_object=False, encoding=None, **options
    ).encode
    return encode


_DECODER = json.JSONDecoder(parse_float=number)
dumps, dumps_unescaped = encoder(), encoder(ensure_ascii=False)


def loads(text: str | bytes) -> Any:
    return _DECODER.decode(text if isinstance(text, str) else text.decode())
