"""Puts features together as the cache does."""

import numpy as np

from halver.learning.features.blocks import Features


def stack(chunks):
    parts = [chunk.to_arrays() for chunk in chunks]
    return Features.from_arrays({n: np.concatenate([each[n] for each in parts]) for n in parts[0]})
