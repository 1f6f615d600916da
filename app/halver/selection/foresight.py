"""Works out what follows each likely answer, while a person is still reading."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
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
        self._is_over = False
        self._outcomes: dict[str, Future[_Outcome | None]] = {}
        # A program answers within the head start, and then no work is wasted.
        self._timer = threading.Timer(HEAD_START_SECONDS, self._work, [answers, outcome_of])
        self._timer.daemon = True
        self._timer.start()

    def end(self, answer: str | None = None) -> _Outcome | None:
        """The answer's outcome, if it has been worked out or is being. No other is started."""
        self._timer.cancel()
        with self._lock:
            self._is_over = True
        outcome = None if answer is None else self._outcomes.get(answer)
        return outcome.result() if outcome else None

    def _work(
        self, answers: Callable[[], list[str]], outcome_of: Callable[[str], _Outcome]
    ) -> None:
        # A failure here is left for the request, which meets it again and reports it.
        for answer, outcome in self._begun(answers):
            try:
                outcome.set_result(outcome_of(answer))
            except Exception:
                outcome.set_result(None)

    def _begun(
        self, answers: Callable[[], list[str]]
    ) -> Iterator[tuple[str, Future[_Outcome | None]]]:
        try:
            likely = answers()
        except Exception:
            return
        for answer in likely:
            with self._lock:
                if self._is_over:
                    return
                outcome = self._outcomes[answer] = Future()
            yield answer, outcome
