"""The answered documents as arrays, since the stopping rules read them all after every answer."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.store import direct
from halver.store.answers import Label, LabelState, Origin
from halver.store.projects import Question

UNDECIDED = -1
_OPEN = -2
_ENTRY = np.dtype(
    [*((name, np.int64) for name in ("since", "position", "original", "code")), ("picked", bool)],
    align=True,
)

Entries = NDArray[Any]
"""`code` is the class's value as a number, or `UNDECIDED`. `original` is what it is a copy of."""


class LabelChange(NamedTuple):
    since: int
    position: int
    state: LabelState
    value: str | None
    origin: Origin
    revision: int


_CHANGED = select(*(getattr(Label, name) for name in LabelChange._fields)).where(
    Label.question_id == bindparam("question"), Label.revision > bindparam("known")
)


def changes_after(session: Session, question: Question, revision: int) -> list[LabelChange]:
    """Every label that has changed since, in whichever process, by its first answer."""
    rows = direct.run(session, _CHANGED, question=question.id, known=revision)
    return sorted((LabelChange(*row) for row in rows), key=lambda change: change[:2])


class Ledger:
    def __init__(self) -> None:
        self._entries = np.zeros(64, dtype=_ENTRY)
        self._places: dict[int, int] = {}

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin._entries, twin._places = self._entries.copy(), self._places.copy()
        return twin

    def write(
        self, since: int, position: int, original: int, value: str | None, picked: bool
    ) -> None:
        place = self._places.setdefault(position, len(self._places))
        if place == len(self._entries):
            self._entries = np.resize(self._entries, 2 * place)
        code = UNDECIDED if value is None else int(value)
        self._entries[place] = since, position, original, code, picked

    def reopen(self, position: int) -> None:
        if position in self._places:
            self._entries["code"][self._places[position]] = _OPEN

    def in_order(self) -> Entries:
        """By first answer, however and whenever this process came to hear of them."""
        entries = self._entries[: len(self._places)]
        order = np.argsort(entries["since"] << 32 | entries["position"], kind="stable")
        return np.asarray(entries.take(order[entries["code"][order] != _OPEN]))
