"""Waiting for a server, by the same rule for every tool."""

import time
from collections.abc import Callable

_LONGEST_PAUSE_SECONDS = 1


def until(condition: Callable[[], object], seconds: float = 3600, pause: float = 0.2) -> None:
    """A costly question is asked less often, so that it does not slow the work it waits for."""
    asked = time.monotonic()
    deadline = asked + seconds
    while not condition():
        if (now := time.monotonic()) > deadline:
            raise TimeoutError(f"The server did not get there in {seconds:.0f} s.")
        time.sleep(min(max(4 * (now - asked), pause), _LONGEST_PAUSE_SECONDS))
        asked = time.monotonic()
