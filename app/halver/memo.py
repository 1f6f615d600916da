"""An LRU cache for work whose arguments, such as a database session, are no part of its key."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Memo(Generic[_Value]):
    def __init__(self, size: int) -> None:
        self._slot: Callable[[Hashable], list[_Value]] = lru_cache(size)(lambda _key: [])

    def get(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        """Takes no lock, so two threads may both do the work. Both then get the first result."""
        if not (slot := self._slot(key)):
            slot.append(work())
        return slot[0]
