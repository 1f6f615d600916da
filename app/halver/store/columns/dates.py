"""Reads a column's cells as dates."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

Days = NDArray[np.datetime64]

_YEAR_FIRST = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?(?![\d/-])", re.ASCII)


def days_of(texts: Sequence[str]) -> Days:
    """For a column's distinct cells, in lower case. NaT for each that is no date."""
    days = np.full(len(texts), np.datetime64("NaT", "D"))
    for place, text in enumerate(texts):
        if match := _YEAR_FIRST.match(text):
            with suppress(ValueError):
                days[place] = f"{match[1]}-{match[2]:0>2}-{match[3] or 1:0>2}"
    return days
