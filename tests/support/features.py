"""Puts features together as the cache does."""

from halver.learning.features.blocks import Features


def stack(chunks):
    parts = [chunk.to_arrays() for chunk in chunks]
    return Features.assemble([{name: each[name].shape for name in each} for each in parts], parts)
