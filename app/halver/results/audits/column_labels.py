"""A column as one label for each row. Its cells are read as a hint column's are."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from halver.errors import UserError
from halver.learning.arrays import Rows
from halver.learning.estimates.audit.groups import NO_CLASS
from halver.memo import Memo
from halver.selection import hint_column
from halver.store import filters
from halver.store.classes import YES, Classes
from halver.store.columns.column import ColumnValues
from halver.store.columns.values import values_of
from halver.store.projects import Question
from halver.workspace import Workspace

_SPELLINGS_SHOWN = 8


class ColumnLabels(NamedTuple):
    column: str
    places: Rows
    """For each row, its class's place in the question, or `NO_CLASS`."""
    cut: float | None
    """In a column of scores, those from here up are a yes."""
    commonest: list[tuple[str, int, str | None]]
    """A few spellings, each with its rows and the value of the class that it was read as."""


_READ = Memo[ColumnLabels](2)


def read(workspace: Workspace, question: Question, column: str) -> ColumnLabels:
    column = filters.known_column(column, question.project.columns)
    with workspace.database.read() as session:
        values = values_of(session, question.project, column)
    classes = question.classes
    key = values, column, *classes.known_names.items()
    found = _READ.get(key, lambda: _read(column, values, classes))
    if found.places.max(initial=NO_CLASS) == NO_CLASS:
        raise UserError(f"No cell in the column “{column}” names one of the question’s classes.")
    return found


def _read(column: str, values: ColumnValues, classes: Classes) -> ColumnLabels:
    order = list(classes.names)
    texts = list(map(hint_column.text_of, values.cells))
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(values.codes).tolist(), strict=True):
        counts[text] += count
    filled = Counter({text: count for text, count in counts.items() if text})
    meanings = {text: each for text, each in hint_column.meanings(filled, classes).items() if each}
    cut = None
    if classes.are_two:
        scores = {each[YES] for each in meanings.values()}
        middle = _middle(min(scores, default=0), max(scores, default=1))
        labels = {text: str(int(each[YES] >= middle)) for text, each in meanings.items()}
        cut = None if scores <= {0, 1} else middle
    else:
        labels = {text: max(each, key=each.__getitem__) for text, each in meanings.items()}
    places = np.array([order.index(labels[t]) if t in labels else NO_CLASS for t in texts], np.intp)
    commonest = [(t, rows, labels.get(t)) for t, rows in counts.most_common(_SPELLINGS_SHOWN)]
    return ColumnLabels(column, places[values.codes], cut, commonest)


def _middle(lowest: float, highest: float) -> float:
    """Probabilities part at a half, signed scores at 0, and other scales halfway."""
    if lowest >= 0 and highest <= 1:
        return 0.5
    return 0.0 if lowest < 0 < highest else (lowest + highest) / 2
