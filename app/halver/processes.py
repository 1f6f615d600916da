"""The pool of child processes, for heavy or untrusted work, with a cap on memory and time.

Each child is a loky executor of its own, since an executor fails all its calls when one of its
processes is killed. The caller's thread watches the caps: only Linux could enforce them itself.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.backend.context import LokyContext

from halver.errors import UserError

T = TypeVar("T")

_WATCH_SECONDS = 0.05
_IDLE_SECONDS = 15
WARM_SECONDS = 120  # about as long as someone looks at a preview
_FILES_AT_ONCE = 3
# Not the lowest priority, at which an import would never end beside a busy program.
_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10


class StoppedError(UserError):
    """The work passed a cap, or its process was killed."""


class Caps(NamedTuple):
    memory: float = 0.75 * psutil.virtual_memory().total
    """In bytes, on top of what the child held before."""
    seconds: float = 6 * 3600
    """Of CPU time, so that a busy machine refuses nothing that an idle one accepts."""


def caps_for(file: Path) -> Caps:
    """Far above what an ordinary file of this size takes to read."""
    size = file.stat().st_size if file.exists() else 0
    return Caps(min(Caps().memory, 1.5e9 + 20 * size), 30 + 5 * size / 1e6)


class _Child:
    def __init__(self) -> None:
        # Or loky warns, each time Halver is stopped, that it has removed the pool's semaphores.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        context = LokyContext()
        far_end, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            max_workers=1,
            context=context,
            initializer=_follow,
            initargs=[far_end],
            env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},  # a loaded embedding model is no leak
        )
        self.process = psutil.Process(self._executor.submit(os.getpid).result())
        with suppress(psutil.AccessDenied):  # the parent's priority is lower still
            self.process.nice(_PRIORITY)
        self.keep_until = 0.0

    def call(self, function: Callable[[], object], caps: Caps) -> object:
        """What the function returned, or a `_Raised`."""
        memory, seconds = self.memory(), self._seconds()
        future = self._executor.submit(_outcome, function)
        while wait([future], _WATCH_SECONDS).not_done:
            if self.memory() - memory > caps.memory:
                raise StoppedError(f"It needs more than {caps.memory / 1e9:.1f} GB of memory.")
            if self._seconds() - seconds > caps.seconds:
                raise StoppedError(f"It takes longer than {caps.seconds:,.0f} seconds.")
        return future.result()

    def memory(self) -> int:
        """0 if it has died."""
        with suppress(psutil.NoSuchProcess):
            return int(self.process.memory_info().rss)
        return 0

    def stop(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))


class ChildPool:
    """A child takes a second or more to load its libraries, so it is kept for the next call."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._file_turns = threading.Semaphore(_FILES_AT_ONCE)

    def run(self, function: Callable[[], T], caps: Caps | None = None) -> T:
        """Returns or raises what the function does. Callers limit how many run at once."""
        with self._lock:
            # The largest has loaded the most libraries and models.
            child = max(filter(_Child.memory, self._idle), key=_Child.memory, default=None)
            if child:
                self._idle.remove(child)
        return self._run(child, function, caps or Caps(), _IDLE_SECONDS)

    def read(self, file: Path, reader: Callable[[Path], T], caps: Caps | None = None) -> T:
        """`reader(file)`, for a file that someone has uploaded."""
        try:
            with self._file_turns:
                return self.run(lambda: reader(file), caps or caps_for(file))
        except StoppedError as error:
            raise StoppedError(
                f"The file could not be read. {error} Split a large file, and save a workbook "
                'as "CSV UTF-8".'
            ) from None

    def warm_up(self, load: Callable[[], object]) -> None:
        """Start a child that calls `load`, for work that is about to come. Does not wait."""
        arguments = None, load, Caps(), WARM_SECONDS
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    def stop_idle(self, spare: Callable[[], object] | None = None) -> None:
        """Free the memory of unused children. With `spare`, one that has called it stays ready."""
        with self._lock:
            now = time.monotonic()
            unused = [c for c in self._idle if c.keep_until < now or not c.memory()]
            self._idle = [child for child in self._idle if child not in unused]
            needs_spare = not self._idle
        for child in unused:
            child.stop()
        if spare and needs_spare:
            self._run(None, spare, Caps(), float("inf"))

    def _run(self, child: _Child | None, function: Callable[[], T], caps: Caps, keep: float) -> T:
        try:
            child = child or _Child()
            outcome = child.call(function, caps)
        except BaseException as error:
            if child:
                child.stop()
            if isinstance(error, BrokenProcessPool | psutil.NoSuchProcess):
                raise StoppedError("Its process was stopped, perhaps for lack of memory.") from None
            raise
        child.keep_until = time.monotonic() + keep
        with self._lock:
            self._idle.append(child)
        if isinstance(outcome, _Raised):
            vars(outcome.error)["child_frames"] = outcome.frames
            raise outcome.error
        return cast(T, outcome)


pool = ChildPool()


class _Raised(NamedTuple):
    error: Exception
    frames: list[str]
    """For the log. Loky's own traceback holds the message, which may quote a document."""


def _outcome(function: Callable[[], object]) -> object:
    try:
        return function()
    except Exception as error:
        return _Raised(error, traceback.format_tb(error.__traceback__))


def _follow(lifeline: Connection) -> None:
    """End with the parent and no sooner, or stopping Halver would look like a failed import."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)

    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()  # nothing is ever sent
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
