"""The rows that only the model has a verdict on."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Rows
from halver.selection.question_model import QuestionModel
from halver.store import documents
from halver.store.projects import Question


class Split(NamedTuple):
    """The question's rows that have a text. A copy of a labelled row counts as labelled."""

    unlabelled: Rows
    labelled: Counter[str]


def split(session: Session, question: Question, model: QuestionModel) -> Split:
    corpus = model.corpus
    of_group = dict(zip(model.originals(model.labels), model.labels.values(), strict=True))
    values = of_group | model.labels
    values = {c: values[o] for c, o in corpus.copies.items() if o in values} | values
    is_open = model.covered.copy()
    is_open[[row for row in documents.blanks(session, question.project) if row < corpus.size]] = (
        False
    )
    labelled = Counter(value for row, value in values.items() if is_open[row])
    is_open[list(values)] = False
    return Split(np.flatnonzero(is_open), labelled)
