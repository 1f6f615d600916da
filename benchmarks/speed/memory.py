"""The rows about a server's private memory, which is what the system cannot drop or share."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from benchmarks.speed.report import Report
from benchmarks.speed.service import Service

_PRIVATE_MB = 600
_EVERY_SECONDS = 0.05


@contextmanager
def watching(report: Report, service: Service, when: str) -> Iterator[None]:
    """Reports the most that was seen during the block."""
    is_over = threading.Event()

    def watch() -> list[list[float]]:
        seen = [service.private_mb()]
        while not is_over.wait(_EVERY_SECONDS):
            seen.append(service.private_mb())
        return [*seen, service.private_mb()]

    with ThreadPoolExecutor(1) as thread:
        watcher = thread.submit(watch)
        try:
            yield
        finally:
            is_over.set()
    seen = watcher.result()
    own = max(each[0] for each in seen)
    report.at_most(f"Private memory of the serving process, {when}", own, _PRIVATE_MB, "MB", 0)
    report.row("The same with its helper processes", f"{max(map(sum, seen)):,.0f} MB")
