"""Runs heavy steps in child processes of low priority, so that labelling never waits."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from halver.labelling import failures
from halver.labelling.workspace import Workspace
from halver.settings import Settings

WarmUps = Sequence[Callable[[], None]]

_NICE = 10  # at the lowest priority, an import would never end beside a busy program


class StepError(Exception):
    """A step failed. The message is fit for a page."""

    def __init__(self, cause: str, is_passing: bool) -> None:
        super().__init__(cause, is_passing)
        self.cause = cause
        self.is_passing = is_passing
        """Whether it was cut short from outside, and needs only to be repeated."""


class _Child:
    def __init__(self, settings: Settings, warm_ups: WarmUps = ()) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        arguments = settings, far_end, warm_ups
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        far_end.close()
        if self.process.pid:  # from here, since a child's imports come before its own code
            _give_way(self.process.pid)
        self.idle_since = time.monotonic()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Children:
    """A child takes seconds to start, so one that has finished a step is kept for the next."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy = 0

    def prepare(self, count: int, warm_ups: WarmUps) -> None:
        """Have this many children. New ones call `warm_ups` for as long as no step waits."""
        with self._lock:
            while len(self._idle) + self._busy < count:
                self._idle.append(_Child(self._settings, warm_ups))

    def run(self, step: Callable[..., object], *arguments: object) -> object:
        """Call `step(workspace, *arguments)` in a child."""
        self.stop_idle(float("inf"))
        with self._lock:
            # The one that has waited longest has warmed up furthest.
            child = self._idle.pop(0) if self._idle else _Child(self._settings)
            self._busy += 1
        try:
            child.pipe.send((step, arguments))
            outcome = child.pipe.recv()
        except (EOFError, OSError):
            child.stop()
            # A service manager stops all of Halver's processes at once.
            is_shutdown = child.process.exitcode in (-signal.SIGTERM, -signal.SIGINT)
            cause = "Its process was stopped, perhaps for lack of memory."
            outcome = StepError("Halver was stopped." if is_shutdown else cause, is_shutdown)
        finally:
            child.idle_since = time.monotonic()
            with self._lock:
                self._busy -= 1
                self._idle.append(child)
        if isinstance(outcome, StepError):
            raise outcome
        return outcome

    def stop_idle(self, seconds: float) -> None:
        with self._lock:
            for child in list(self._idle):
                if time.monotonic() - child.idle_since >= seconds or not child.process.is_alive():
                    self._idle.remove(child)
                    child.stop()


def _give_way(pid: int) -> None:
    if hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, _NICE)


def _serve(settings: Settings, pipe: Connection, warm_ups: WarmUps) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    failures.start_logging()
    workspace, still_to_do = None, list(warm_ups)
    while True:
        while still_to_do and not pipe.poll():
            with suppress(Exception):  # a step will meet the same fault, and report it
                still_to_do.pop(0)()
        try:
            step, arguments = pipe.recv()
        except EOFError:
            return
        try:
            workspace = workspace or Workspace(settings)
            outcome = step(workspace, *arguments)
        except Exception as error:
            cause = failures.describe(error, f"The step {step.__name__}{list(arguments)}")
            outcome = StepError(cause, failures.is_outage(error))
        pipe.send(outcome)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
