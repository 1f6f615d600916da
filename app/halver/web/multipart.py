"""Reads uploaded files by hand, since FastAPI would take in a body before checking who sent it."""

import io
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import create_form_parser
from python_multipart.multipart import Field, File

from halver.errors import UserError

_LIMITS = {"MAX_FIELDS": 100, "MAX_FIELD_SIZE": 1 << 20}


def described(file: dict[str, Any], *fields: str) -> dict[str, Any]:
    """The form as the API reference shows it."""
    properties = {"file": file} | {name: {"type": "string"} for name in fields}
    schema = {"type": "object", "required": ["file"], "properties": properties}
    return {"requestBody": {"content": {"multipart/form-data": {"schema": schema}}}}


@asynccontextmanager
async def form(
    request: Request, most_files: int
) -> AsyncIterator[tuple[list[tuple[str, BinaryIO]], dict[str, str]]]:
    """Starlette would hold each small file in memory, and keep each large one open."""
    with TemporaryFile() as spool:
        received = _Received(spool, most_files)
        try:
            parser = create_form_parser(
                {"Content-Type": request.headers.get("content-type", "").encode("latin-1")},
                received.add_field,
                received.add_file,
                _LIMITS,
            )
            async for chunk in request.stream():
                await run_in_threadpool(parser.write, chunk)
        except ValueError as error:
            raise UserError("Send the files as multipart/form-data, named “file”.") from error
        if not received.files:
            raise UserError("Choose a file first.")
        yield received.files, received.fields


class _Received:
    def __init__(self, spool: IO[bytes], most_files: int) -> None:
        self._spool, self._most_files = spool, most_files
        self.files: list[tuple[str, BinaryIO]] = []
        self.fields: dict[str, str] = {}

    def add_field(self, field: Field) -> None:
        self.fields[_text(field.field_name)] = _text(field.value)

    def add_file(self, file: File) -> None:
        with file.file_object as content:
            if file.field_name != b"file" or not (file.file_name or file.size):
                return
            if len(self.files) == self._most_files:
                raise UserError(f"Too many files: an upload takes up to {self._most_files:,}.")
            content.seek(0)
            part = _SpooledPart(self._spool, self._spool.tell(), file.size)
            shutil.copyfileobj(content, self._spool)
        self.files.append((_text(file.file_name), cast(BinaryIO, part)))


class _SpooledPart(io.RawIOBase):
    """One of the files that lie end to end in the spool."""

    def __init__(self, spool: IO[bytes], start: int, size: int) -> None:
        self._spool, self._start, self._size, self._position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(offset + (0, self._position, self._size)[whence], 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._spool.seek(self._start + self._position)
        data = self._spool.read(max(min(len(buffer), self._size - self._position), 0))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def _text(sent: bytes | None) -> str:
    return (sent or b"").decode(errors="replace")
