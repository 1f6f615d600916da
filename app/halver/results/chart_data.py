"""The numbers behind the Overview's charts."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select

from halver.annotation import labels
from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.top_words import Vocabulary
from halver.results import targets, unlabelled
from halver.results.by_revision import once
from halver.results.stopping import screening, stopping_rules
from halver.selection.changes import REMEMBERED, Change
from halver.selection.question_model import QuestionModel
from halver.store import documents
from halver.store.answers import Answer, LabelRow
from halver.store.audits import in_open_audit
from halver.store.classes import NO, YES
from halver.store.projects import Question
from halver.workspace import Workspace

_TEXTS_READ = 400
_WORDS_SHOWN = 8


class Timeline(NamedTuple):
    """An entry for each labelled document, in the order of labelling."""

    moments: list[datetime]
    is_positive: Flags


@dataclass(frozen=True)
class Scores:
    """Of the documents that have no label and are in no open audit. Duplicates count once."""

    unlabelled: Floats
    verdicts: Rows
    """Each one's class value, as a number."""
    threshold: float | None

    @cached_property
    def counts(self) -> dict[str, int]:
        return {str(code): count for code, count in enumerate(np.bincount(self.verdicts).tolist())}


def timeline(workspace: Workspace, question: Question) -> Timeline:
    first = func.min(Answer.created_at)
    of_label = (Answer.question_id == LabelRow.question_id) & (Answer.position == LabelRow.position)
    query = select(first, LabelRow.value).select_from(LabelRow).join(Answer, of_label)
    query = query.where(LabelRow.question_id == question.id, LabelRow.value.is_not(None))
    with workspace.database.read() as session:
        query = query.where(labels.counted(session, question))
        rows = session.execute(
            query.group_by(LabelRow.position, LabelRow.value).order_by(first)
        ).all()
    return Timeline([row[0] for row in rows], np.array([row[1] == YES for row in rows], dtype=bool))


def changes(workspace: Workspace, question: Question) -> list[Change]:
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        return stopping_rules.changes(session, question, model, REMEMBERED)


def recall(workspace: Workspace, question: Question) -> screening.RecallStatus:
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        return screening.recall_status(session, question, model)


def scores(workspace: Workspace, question: Question) -> Scores | None:
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        threshold = targets.threshold(session, question)
        hidden = frozenset(in_open_audit(session, question, model.corpus.copies))

    def predict() -> Scores | None:
        if model.corpus.representation is None or not (found := model.predict(threshold or 0)):
            return None
        with workspace.database.read() as session:
            rows = unlabelled.split(session, question, model).unlabelled
        rows = rows[~np.isin(rows, list(hidden))]
        if model.corpus.copies:
            rows = rows[np.unique(model.corpus.originals(rows), return_index=True)[1]]
        verdicts = np.array(found.values, dtype=np.intp)[found.choices[rows]]
        return Scores(found.scores[rows], verdicts, threshold) if len(rows) else None

    return once(model, ("scores", threshold, hidden), predict)


def top_words(workspace: Workspace, question: Question) -> dict[str, list[tuple[str, float]]]:
    """For each class's value, words of the labelled documents with their pull towards it."""
    model = workspace.selection.model(question)
    return once(model, "words", lambda: _top_words(workspace, question, model))


def _top_words(
    workspace: Workspace, question: Question, model: QuestionModel
) -> dict[str, list[tuple[str, float]]]:
    parts, rows = model.corpus.representation, list(model.labels)
    # Without the priors, or the question's own "this" and "about" would come first.
    if parts is None or not (svms := model.linear_models(with_priors=False)):
        return {}
    with workspace.database.read() as session:
        spread = rows[:: 1 + len(rows) // _TEXTS_READ]
        texts = [found.text for found in documents.at_positions(session, question.project, spread)]
    vocabulary = Vocabulary(texts, parts.featurizer, parts.features)
    pulls = {value: vocabulary.pulls(svm) for value, svm in svms.items()}
    if question.classes.are_two:
        pulls[NO] = -pulls[YES]
    words = {
        v: vocabulary.strongest(pulls[v], _WORDS_SHOWN) for v, _ in question.classes if v in pulls
    }
    return {value: found for value, found in words.items() if found}
