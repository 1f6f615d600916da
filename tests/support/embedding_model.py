"""A tiny embedding model for the made-up stories."""

from benchmarks import stand_in_model
from tests.support.corpus import stories


def write_model(folder, seed, dimensions=8):
    return stand_in_model.write(folder, stories(200), seed, dimensions)
