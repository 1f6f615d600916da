"""Remembers what was worked out from a question's model, until its labels or settings change."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from halver.selection.question_model import QuestionModel

_Value = TypeVar("_Value")

_kept: WeakKeyDictionary[QuestionModel, tuple[threading.Lock, dict[object, Any]]]
_kept = WeakKeyDictionary()


def once(model: QuestionModel, key: object, work: Callable[[], _Value]) -> _Value:
    """One piece of work at a time, so that charts which load together share one fit."""
    lock, results = _kept.setdefault(model, (threading.Lock(), {}))
    with lock:
        if key not in results:
            results[key] = work()
        return cast(_Value, results[key])
