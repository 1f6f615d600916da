"""What a chart shows, in the form in which the page's script reads it."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from halver.results.audits.findings import Estimate


class Series(BaseModel):
    name: str
    values: list[float | None]
    tone: str = ""
    """The CSS class of its colour."""
    intervals: list[tuple[float, float]] = []
    is_guide: bool = False
    """A dashed line to compare with."""
    links: list[str] = []
    """For each value, the query that lists its documents."""

    @classmethod
    def of(cls, name: str, estimates: Iterable[Estimate], tone: str = "") -> "Series":
        found = list(estimates)
        bounds = [(each.low, each.high) for each in found]
        return cls(name=name, values=[each.value for each in found], tone=tone, intervals=bounds)


class Chart(BaseModel):
    title: str
    description: str
    kind: Literal["line", "bar"]
    x: list[float] | list[str]
    x_title: str = ""
    y_title: str
    series: list[Series]
    is_share: bool = False
    is_log: bool = False
    is_over_time: bool = False
    """Then `x` holds milliseconds since 1970."""
    x_end: float | None = None
    mark: tuple[float, str] | None = None
    """A named vertical line."""
