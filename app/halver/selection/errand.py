"""Work that is done beside the requests, and that nobody waits for."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

HEAD_START_SECONDS = 0.03
"""Lets the reply get out first."""
REST_ALONE = 2
"""A team needs longer rests, since there all background work slows down somebody's request."""


class Errand:
    """Runs one piece of work at a time."""

    def __init__(self) -> None:
        self._busy = threading.Lock()
        self._ended_at = self._took = 0.0

    def is_free(self, rest: float = 0) -> bool:
        """Whether it has been idle for `rest` times as long as its last work took."""
        return not self._busy.locked() and time.monotonic() >= self._ended_at + rest * self._took

    def start(self, work: Callable[[], object]) -> None:
        """Unless the last is still under way."""
        if self._busy.acquire(blocking=False):
            threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[], object]) -> None:
        time.sleep(HEAD_START_SECONDS)
        started = time.monotonic()
        try:
            work()
        except Exception:
            log.exception("A model's background work failed. Labelling goes on.")
        self._ended_at = time.monotonic()
        self._took = self._ended_at - started
        self._busy.release()
