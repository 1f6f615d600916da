"""An uploaded file, as bytes and as text."""

import codecs
import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, cast

from halver.errors import UserError
from halver.formats.encodings import SAMPLE_BYTES, detect_encoding
from halver.formats.limits import MAX_LINE_CHARS, check_row_count, check_size
from halver.formats.options import ReadOptions
from halver.formats.table import EmptyFileError, is_blank

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_BLOCK = 64 * 1024
_HEAD_CHARS = 200_000
# What a chat or a README puts around a file.
_OPENING_FENCE = re.compile(r"(\s*+)```+[\w -]*+(?=[\r\n])")

# Text is decoded in blocks, so an error would come lines early. No sound text holds this mark.
_MARK_DAMAGE, _DAMAGE = "halver.mark_damage", "\udc80"
codecs.register_error(_MARK_DAMAGE, lambda error: (_DAMAGE, cast(UnicodeDecodeError, error).end))


class Source:
    """The bytes that `open_bytes` gives, under the user's file name."""

    def __init__(self, open_bytes: Opener, name: str, options: ReadOptions) -> None:
        self.open_bytes = open_bytes
        self.name = name
        self.extension = PurePosixPath(name).suffix.lower()
        self.options = options
        self._sample = self._measure_and_sample()

    def starts_with(self, *signatures: bytes, at: int = 0) -> bool:
        return self._sample.startswith(signatures, at)

    @cached_property
    def encoding(self) -> str:
        return self.options.encoding or detect_encoding(self._sample)

    @cached_property
    def head(self) -> str:
        """The start of the text, enough to tell its format and layout."""
        if not self._fence:
            return self._raw_head
        return _OPENING_FENCE.sub(r"\1", self._raw_head, count=1).rstrip().rstrip("`")

    def lines(self) -> Iterator[str]:
        """Each line with its own line end."""
        for number, line in self._pieces(MAX_LINE_CHARS + 1):
            if len(line) > MAX_LINE_CHARS:
                raise UserError(
                    f"Line {number} is longer than the limit of {MAX_LINE_CHARS:,} characters."
                )
            yield line

    def blocks(self) -> Iterator[str]:
        """The text in short pieces, for a format that may be all one line."""
        return (piece for _, piece in self._pieces(_BLOCK))

    def _measure_and_sample(self) -> bytes:
        """The start and every block with an accent, or a late one would be taken for ASCII."""
        sample = bytearray()
        size = lines = 0
        with self.open_bytes() as file:
            while block := file.read(_BLOCK):
                size += len(block)
                lines += block.count(b"\n") or block.count(b"\r")
                check_size(size, unpacked=True)
                check_row_count(lines)
                if not sample or (len(sample) <= SAMPLE_BYTES and not block.isascii()):
                    sample += block
        if not size:
            raise EmptyFileError
        return bytes(sample)

    @cached_property
    def _raw_head(self) -> str:
        head = io.StringIO(newline="")
        for _, piece in self._raw_pieces(_BLOCK):
            head.write(piece)
            if head.tell() >= _HEAD_CHARS:
                break
        return head.getvalue()

    @cached_property
    def _fence(self) -> tuple[int, ...]:
        """The numbers of the first and the last line, if they are a Markdown fence."""
        if not _OPENING_FENCE.match(self._raw_head):
            return ()
        filled = (pair for pair in self._raw_pieces(_BLOCK) if not is_blank(pair[1]))
        first, _ = next(filled)
        for last, text in deque(filled, maxlen=1):
            if re.fullmatch("```+", text.strip()):
                return first, last
        return ()

    def _pieces(self, longest: int) -> Iterator[tuple[int, str]]:
        pieces = self._raw_pieces(longest)
        if fence := self._fence:
            return ((number, "\n" if number in fence else piece) for number, piece in pieces)
        return pieces

    def _raw_pieces(self, longest: int) -> Iterator[tuple[int, str]]:
        """Lines with their numbers, a long one in several pieces."""
        number, previous = 1, ""
        with self.open_bytes() as raw:
            file = io.TextIOWrapper(raw, self.encoding, _MARK_DAMAGE, newline="")
            try:
                while piece := file.readline(longest):
                    if previous.endswith("\n") or (previous.endswith("\r") and piece != "\n"):
                        number += 1
                    if _DAMAGE in piece:
                        raise UnicodeError
                    yield number, piece if previous else piece.lstrip("\ufeff")
                    previous = piece
            except UnicodeError as error:
                raise UserError(
                    f"Line {number} is damaged or in another encoding than "
                    f"{self.encoding.upper()}: correct it, or save the file again as UTF-8."
                ) from error


def cannot_open(error: OSError) -> str:
    return f"The file cannot be opened: {str(error.strerror).lower()}."
