"""Works out what follows each likely answer, while a person is still reading."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Generic, TypeVar

from halver.selection.errand import HEAD_START_SECONDS

_Outcome = TypeVar("_Outcome")


class Foresight(Generic[_Outcome]):
    def __init__(
        self,
        position: int,
        answers: Callable[[], list[str]],
        outcome_of: Callable[[str], _Outcome],
    ) -> None:
        """`answers` gives the likeliest first. Both are called in another thread."""
        self.position = position
        self._lock = threading.Lock()
        self._over = threading.Event()
        self._outcomes: dict[str, Future[_Outcome | None]] = {}
        threading.Thread(target=self._work, args=[answers, outcome_of], daemon=True).start()

    def end(self, answer: str | None = None) -> _Outcome | None:
        """The answer's outcome, if it has been worked out or is being. No other is started."""
        with self._lock:
            self._over.set()
        outcome = None if answer is None else self._outcomes.get(answer)
        return outcome.result() if outcome else None

    def _work(
        self, answers: Callable[[], list[str]], outcome_of: Callable[[str], _Outcome]
    ) -> None:
        if self._over.wait(HEAD_START_SECONDS):  # a program answers at once, and wastes no work
            return
        for answer in _or_none(answers) or []:
            with self._lock:
                if self._over.is_set():
                    return
                outcome = self._outcomes[answer] = Future()
            outcome.set_result(_or_none(partial(outcome_of, answer)))


def _or_none(work: Callable[[], _Outcome]) -> _Outcome | None:
    """A failure is left for the request, which meets it again and reports it."""
    try:
        return work()
    except Exception:
        return None
