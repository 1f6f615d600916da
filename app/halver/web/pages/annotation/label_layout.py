"""What keeps one place on the label page: the height of the text, and the further keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from halver.annotation.reasons import KEYS
from halver.store.documents import Document
from halver.store.projects import Question

_LETTERS = "abcdefhijklmqvx"
_MOST_KEYS_FOR_CLASSES = 6
_SAMPLE = 200
_LINE = 90


class OtherKeys(NamedTuple):
    classes: str = ""
    """One for each class."""
    search: str = ""
    """Or one that leads to a field in which a class is typed."""


def keys_of(main: Question, others: Sequence[Question]) -> dict[int, OtherKeys]:
    """By question id. A question keeps its keys whichever others a document is asked."""
    free = "".join(key for key in _LETTERS if key not in KEYS[: len(main.reasons)])
    found = {}
    for place, question in enumerate(others, 1):
        count = len(question.class_names)
        has_own = count <= min(_MOST_KEYS_FOR_CLASSES, len(free) - (len(others) - place))
        found[question.id] = (
            OtherKeys(classes=free[:count]) if has_own else OtherKeys(search=free[:1])
        )
        free = free[count if has_own else 1 :]
    return found


def text_height(session: Session, question: Question, others: Sequence[Question]) -> str:
    """The room that nine documents in ten need. The buttons stand right under it."""
    project = question.project
    sample = np.linspace(0, project.document_count, _SAMPLE, endpoint=False, dtype=int).tolist()
    query = select(func.length(Document.text)).filter_by(project_id=project.id)
    lengths = session.scalars(query.where(Document.position.in_(sample))).all() or [0]
    lines = np.quantile(lengths, 0.9) / _LINE + len(project.shown_columns) + 2.5 * len(others)
    return "tall" if question.follows or lines > 8 else "medium" if lines > 2.5 else "short"
