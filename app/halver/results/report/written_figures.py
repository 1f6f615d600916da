"""Writes estimates the same way on every page and in the methods paragraph."""

import math
from collections.abc import Callable, Iterable

from halver.results.audits.findings import Estimate


def percent(share: float, rounding: Callable[[float], int] = round) -> str:
    return f"{rounding(round(1000 * share, 7)) / 10:g}%"


def interval(estimate: Estimate) -> str:
    """Rounded outwards, so that it never looks narrower than it is."""
    return f"{percent(estimate.low, math.floor)} to {percent(estimate.high, math.ceil)}"


def whole_interval(estimate: Estimate) -> str:
    """For a narrow column."""
    return f"{math.floor(round(100 * estimate.low, 7))}–{math.ceil(round(100 * estimate.high, 7))}%"


def in_words(estimate: Estimate) -> str:
    if estimate.value is None:
        return interval(estimate)
    return f"{percent(estimate.value)} (95% interval {interval(estimate)})"


def p_value(p: float) -> str:
    """Rounded down, so that one below the level never reads as equal to it."""
    return "p < 0.0001" if p < 0.0001 else f"p = {math.floor(10_000 * p) / 10_000:.4f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last
