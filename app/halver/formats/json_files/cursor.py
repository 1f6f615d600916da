"""Step through JSON one value at a time, knowing the line, without holding the whole file.

ijson gives no lines, refuses Python's NaN, and turns half of an emoji into a question mark.
"""

import json
import re
from collections.abc import Iterator
from typing import cast

from halver.errors import UserError
from halver.formats.json_files.decoding import DECODER, cause, plain_errors
from halver.formats.limits import MAX_LINE_CHARS
from halver.formats.table import Cell

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_READ_AHEAD = 256 * 1024
# A number that is cut off by the end of the buffer would parse all the same.
_MARGIN = 8


class Cursor:
    def __init__(self, blocks: Iterator[str]) -> None:
        self.line = 1
        self._blocks = blocks
        self._text = ""
        self._position = 0

    def peek(self) -> str:
        """Move to the next character that is not space, and return it. Empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def take(self, mark: str) -> bool:
        if self.peek() != mark:
            return False
        self._position += 1
        return True

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            problem = f'expecting "{mark}"' if self.peek() else "the file is cut short"
            raise self._invalid(json.JSONDecodeError(problem, self._text, self._position))

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of an array or object, which the caller then takes."""
        self.expect(opening)
        while not self.take(closing):
            yield
            if self.peek() != closing:
                self.expect(",")

    def value(self) -> Cell:
        self.peek()
        while True:
            try:
                with plain_errors(self.line):
                    value, end = DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                may_go_on = "Unterminated" in error.msg or error.pos + 2 * _MARGIN > len(self._text)
                if not (may_go_on and self._read_more()):
                    raise self._invalid(error) from error
            else:
                if end + _MARGIN < len(self._text) or not self._read_more():
                    self._move_to(end)
                    return cast(Cell, value)

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is parsed only a few times."""
        held = len(self._text) - self._position
        if held > MAX_LINE_CHARS:
            raise UserError(
                f"Line {self.line} starts a record longer than the limit of "
                f"{MAX_LINE_CHARS:,} characters."
            )
        blocks, size = [], 0
        while size < max(held, _READ_AHEAD) and (block := next(self._blocks, None)) is not None:
            blocks.append(block)
            size += len(block)
        if blocks:
            self._text, self._position = self._text[self._position :] + "".join(blocks), 0
        return bool(blocks)

    def _move_to(self, position: int) -> None:
        span = self._position, position
        self.line += self._text.count("\n", *span) or self._text.count("\r", *span)
        self._position = position

    def _invalid(self, error: json.JSONDecodeError) -> UserError:
        self._move_to(error.pos)
        return UserError(f"Line {self.line} is not valid JSON ({cause(error)}).")
