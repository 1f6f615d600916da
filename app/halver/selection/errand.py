"""Work that is done beside the requests, and that nobody waits for."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

HEAD_START_SECONDS = 0.03
"""Lets the reply get out first."""
_REST = 2


class Errand:
    """Runs one piece of work at a time, and for at most a third of the time."""

    def __init__(self) -> None:
        self._busy = threading.Lock()

    @property
    def is_free(self) -> bool:
        return not self._busy.locked()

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
        time.sleep(_REST * (time.monotonic() - started))
        self._busy.release()
