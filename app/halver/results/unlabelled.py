"""The rows that only the model has a verdict on."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Rows
from halver.selection.question_model import QuestionModel
from halver.store import documents
from halver.store.projects import Question

UNLABELLED, OUTSIDE = -1, -2


class Split(NamedTuple):
    """The question's rows that have a text. A copy of a labelled row counts as labelled."""

    unlabelled: Rows
    labelled: Counter[str]


def split(session: Session, question: Question, model: QuestionModel) -> Split:
    found = codes(session, question, model)
    values, counts = np.unique(found[found >= 0], return_counts=True)
    labelled = Counter(dict(zip(map(str, values), counts.tolist(), strict=True)))
    return Split(np.flatnonzero(found == UNLABELLED), labelled)


def codes(session: Session, question: Question, model: QuestionModel) -> Rows:
    """Each row's label as a number, or `UNLABELLED`. Other rows and blank ones are `OUTSIDE`."""
    corpus, rows, labels = model.corpus, model.training.rows, model.training.labels
    found = np.full(corpus.size, UNLABELLED)
    found[corpus.originals(rows)] = labels
    found[rows] = labels
    found[list(corpus.copies)] = found[list(corpus.copies.values())]
    found[rows] = labels  # a copy's own label comes before its original's
    found[~model.covered] = OUTSIDE
    blanks = documents.blanks(session, question.project)
    found[[row for row in blanks if row < corpus.size]] = OUTSIDE
    return found
