"""Long arrays in a folder, which processes share by mapping them into memory."""

import json
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halver.array_files import checking
from halver.learning.arrays import Arrays

MAPPED_BYTES = 16 << 20
"""Smaller arrays are read, since a mapped file stays open and Windows cannot delete it."""
_INDEX = "index.json"


def save(folder: Path, chunks: Iterable[Arrays]) -> None:
    """Each chunk's arrays are appended to those before. The caller holds a lock on the folder."""
    unfinished = folder.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)  # left by a killed process
    unfinished.mkdir()
    index, checksums = {}, defaultdict[str, int](int)
    try:
        for chunk in chunks:
            for name, array in chunk.items():
                content = array.tobytes()
                with (unfinished / name).open("ab") as file:
                    file.write(content)
                checksums[name] = zlib.crc32(content, checksums[name])
                index[name] = array.dtype.str, array.shape[1:], checksums[name]
        (unfinished / _INDEX).write_text(json.dumps(index))
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def load(folder: Path) -> Arrays:
    with checking(folder), ThreadPoolExecutor() as threads:  # a first pick waits for the checksums
        index = json.loads((folder / _INDEX).read_bytes())
        arrays = threads.map(lambda name: _checked(folder / name, *index[name]), index)
        return dict(zip(index, arrays, strict=True))


def _checked(path: Path, dtype: str, row_shape: list[int], checksum: int) -> NDArray[Any]:
    is_large = path.stat().st_size > MAPPED_BYTES
    array = np.memmap(path, dtype, "r") if is_large else np.fromfile(path, dtype)
    if zlib.crc32(array.data) != checksum:  # SciPy would follow a bad index out of bounds
        raise ValueError("the array has changed")
    array.flags.writeable = False  # or a write would fail only in a large corpus
    return np.asarray(array).reshape(-1, *row_shape)
