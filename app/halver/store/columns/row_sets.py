"""A set of rows as a short text, which can be stored in JSON."""

import base64
import zlib

import numpy as np
from numpy.typing import NDArray


def packed(flags: NDArray[np.bool_]) -> str:
    return base64.b64encode(zlib.compress(np.packbits(flags).tobytes(), 1)).decode()


def unpacked(text: str, size: int) -> NDArray[np.bool_]:
    """Rows that were added since are not in the set. Raises `ValueError` for any other text."""
    try:
        bits = zlib.decompressobj().decompress(base64.b64decode(text), size // 8 + 1)
    except zlib.error as error:
        raise ValueError("it is no set of rows") from error
    return np.unpackbits(np.frombuffer(bits + b"\0", np.uint8), count=size).astype(bool)
