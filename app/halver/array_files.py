"""Named arrays on disk. Never a pickle, and never half a file."""

import logging
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

log = logging.getLogger(__name__)


class LostFileError(Exception):
    """A cached file is missing or was damaged. It is gone now, and will be made again."""


def save(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    unfinished = path.with_suffix(f".{secrets.token_hex(12)}")
    try:
        with unfinished.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def load(path: Path) -> dict[str, NDArray[Any]]:
    with checking(path), np.load(path) as arrays:  # the zip's checksums catch a changed byte
        return {name: arrays[name] for name in arrays}


def delete(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Any error in the block means that the file or folder is damaged."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged file can raise nearly anything
        log.warning("The cached file %s is lost (%s).", path, type(error).__name__)
        delete(path)
        raise LostFileError from error
