"""Long passes over rows pause while the server has quick requests.

Threads share one interpreter. A request gives it up at every query, and would each time wait
milliseconds to get it back from a thread that only computes.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic, sleep
from typing import TypeVar

T = TypeVar("T")

_QUICK_SECONDS = 0.1  # a request that has taken longer is no longer waited for
_WORK_SECONDS = 0.001
_LONGEST_PAUSE = 0.05  # so that a pass ends on a server that is never idle

_quick_until: dict[object, float] = {}
_own_request: ContextVar[object] = ContextVar("request", default=None)


@contextmanager
def request() -> Iterator[None]:
    """Counts as quick while it is young, unless it starts a long pass itself."""
    key = object()
    _quick_until[key] = monotonic() + _QUICK_SECONDS
    token = _own_request.set(key)
    try:
        yield
    finally:
        _own_request.reset(token)
        _quick_until.pop(key, None)


def paced(rows: Iterable[T]) -> Iterator[T]:
    pause_at = monotonic() + _WORK_SECONDS
    for row in rows:
        yield row
        if monotonic() > pause_at:
            _pause()
            pause_at = monotonic() + _WORK_SECONDS


def _pause() -> None:
    if (own := _own_request.get()) is None:
        return
    _quick_until.pop(own, None)
    end = monotonic() + _LONGEST_PAUSE
    sleep(1e-6)  # the server needs the interpreter even to notice a request
    while monotonic() < min(end, max(_quick_until.copy().values(), default=0)):
        sleep(2 * _WORK_SECONDS)
