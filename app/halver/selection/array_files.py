"""Named arrays on disk. Never a pickle, and never half a file."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from halver.learning.arrays import Arrays
from halver.store.base import random_name

log = logging.getLogger(__name__)


class LostFileError(Exception):
    """A cached file is missing or was damaged. It is gone now, and will be made again."""


def save(path: Path, arrays: Arrays) -> None:
    unfinished = path.with_suffix(f".{random_name()}")
    try:
        with unfinished.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def load(path: Path) -> Arrays:
    with _checking(path), np.load(path) as arrays:  # the zip's checksums catch a changed byte
        return {name: arrays[name] for name in arrays}


def shapes(path: Path) -> dict[str, tuple[int, ...]]:
    """Read from the headers alone, so that room can be made before the arrays are loaded."""
    found = {}
    with _checking(path), ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                np.lib.format.read_magic(file)
                shape, _, dtype = np.lib.format.read_array_header_1_0(file)
                if file.tell() + math.prod(shape) * dtype.itemsize != member.file_size:
                    raise ValueError("the header does not fit the array")
            found[member.filename.removesuffix(".npy")] = shape
    return found


@contextmanager
def _checking(path: Path) -> Iterator[None]:
    """Any error in the block means that the file is damaged."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged file can raise nearly anything
        log.warning("The cached file %s is lost (%s).", path, type(error).__name__)
        path.unlink(missing_ok=True)
        raise LostFileError from error
