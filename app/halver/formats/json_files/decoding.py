"""Decode JSON so that no value is lost or changed silently."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from halver import exact_json
from halver.errors import UserError
from halver.formats.limits import MAX_NESTING
from halver.formats.names import quoted
from halver.formats.table import Cell


@contextmanager
def plain_errors(line: int) -> Iterator[None]:
    """Turn errors into messages, except syntax errors, whose place only the caller knows."""
    try:
        yield
    except json.JSONDecodeError:
        raise
    except _RepeatedKeyError as error:
        raise UserError(f"Line {line} has the key {error} twice: rename or remove one.") from error
    except RecursionError as error:
        raise too_deep(line) from error
    except ValueError as error:
        raise UserError(f"Line {line} holds too long a number: put it in quotes.") from error


def too_deep(line: int) -> UserError:
    return UserError(f"Line {line} is nested too deeply, past the limit of {MAX_NESTING} levels.")


def cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 2]
    if rest.startswith(("//", "/*", "#")):
        return "a comment is not allowed"
    after_comma = error.doc[max(error.pos - 200, 0) : error.pos].rstrip().endswith(",")
    if after_comma and rest.startswith(("}", "]")):
        return "a comma after the last item is not allowed"
    return error.msg.removesuffix(" at").lower()


class _RepeatedKeyError(Exception):
    """Plain JSON parsing would keep the last value and lose the others silently."""


def _object(pairs: list[tuple[str, Cell]]) -> dict[str, Cell]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise _RepeatedKeyError(quoted(Counter(key for key, _ in pairs).most_common(1)[0][0]))
    return record


def _number(text: str) -> Cell:
    """Python writes NaN for a missing value. Neither it nor infinity can be stored as JSON."""
    number = exact_json.number(text)
    if math.isnan(number):
        return None
    return text if math.isinf(number) else number


# Not strict, so that a tab typed inside a text is read as a tab.
DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_constant=_number, strict=False
)
