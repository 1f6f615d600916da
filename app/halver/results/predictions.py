"""The model's verdict on every document."""

import threading
from collections.abc import Iterator
from concurrent import futures
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import select

from halver.errors import UserError
from halver.learning.pool import Pool
from halver.results import targets
from halver.selection.question_model import Prediction, QuestionModel
from halver.store.audits import in_open_audit
from halver.store.documents import Document, RemovedRow
from halver.store.pacing import paced
from halver.store.projects import Question
from halver.workspace import Workspace

_BATCH = 1000


class Verdict(NamedTuple):
    label: str | None
    """As exports write it."""
    score: float | None


class Verdicts:
    """By a model of all labels so far. Empty without one, and outside the question's rows."""

    def __init__(
        self,
        workspace: Workspace,
        question: Question,
        is_blind: bool = False,
        patience: float | None = None,
        past_limit: bool = False,
    ) -> None:
        """`is_blind` leaves an open audit's sample empty too.

        After `patience` seconds, an earlier model's verdicts will do, and features are not awaited.
        """
        size = question.project.document_count
        self.labels: list[str] = [""]
        """As exports write them. `choices` has each row's place here, which is 0 for none."""
        self.choices, self.scores = np.zeros(size, np.int32), np.full(size, np.nan)
        self.are_behind = False
        self.hidden: set[int] = set()
        if not size:
            return
        model = workspace.selection.model(question, wait_for_features=patience is None)
        with workspace.database.read() as session:
            threshold = targets.threshold(session, question) or 0
            if is_blind:
                self.hidden = in_open_audit(session, question, model.corpus.copies)
        if model.corpus.representation is None:
            return
        cache = _CACHES.setdefault(model.pool, _PredictionCache())
        found, self.are_behind = cache.prediction(model, threshold, patience)
        if found is None:
            return
        classes = question.classes  # an earlier model may know a class that is gone
        self.labels += [classes.exported(v) if v in classes.names else "" for v in found.values]
        is_shown = (model.corpus.remains if past_limit else model.covered)[:size].copy()
        is_shown[[position for position in self.hidden if position < len(is_shown)]] = False
        part = slice(len(is_shown))
        self.choices[part] = np.where(is_shown, found.choices[part] + 1, 0)
        self.scores[part] = np.where(is_shown, found.scores[part], np.nan)

    def __getitem__(self, position: int) -> Verdict:
        if not (label := self.labels[self.choices.item(position)]):
            return Verdict(None, None)
        return Verdict(label, for_export(self.scores.item(position)))


class _PredictionCache:
    """One question's latest prediction. It is made in the background, since it can be slow."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._key: object = None
        self._latest: futures.Future[Prediction | None] | None = None
        self._earlier: Prediction | None = None

    def prediction(
        self, model: QuestionModel, threshold: float, patience: float | None
    ) -> tuple[Prediction | None, bool]:
        """The prediction, and whether it is an earlier model's."""
        key = model.training.key, threshold
        with self._lock:
            if (latest := self._latest) and latest.done():
                if latest.exception():
                    self._key = None
                else:
                    self._earlier = latest.result()
            earlier = None if patience is None else self._earlier
            if latest is None or (self._key != key and (latest.done() or earlier is None)):
                self._key = key
                self._latest = latest = _BACKGROUND.submit(model.predict, threshold)
            is_current = self._key == key
        try:
            with suppress(TimeoutError):
                return latest.result(None if earlier is None else patience), not is_current
        except ArithmeticError as error:
            raise UserError(f"The model could not be fitted: {error}.") from error
        return earlier, True


_CACHES: WeakKeyDictionary[Pool, _PredictionCache] = WeakKeyDictionary()
_BACKGROUND = futures.ThreadPoolExecutor(4, "verdicts")


def for_export(number: float) -> float:
    return round(float(number), 8) + 0.0  # never "-0.0"


def by_id(workspace: Workspace, question: Question) -> Iterator[tuple[str, Verdict]]:
    """In upload order. The model is fitted at once, so that a failure cuts no stream short."""
    verdicts, project = Verdicts(workspace, question), question.project

    def stream() -> Iterator[tuple[str, Verdict]]:
        ids = select(Document.position, Document.halver_id).filter_by(project_id=project.id)
        gone = select(RemovedRow).filter_by(project_id=project.id, position=Document.position)
        ids = ids.where(~gone.exists())
        for start in range(0, project.document_count, _BATCH):
            last = min(start + _BATCH, project.document_count) - 1
            batch = ids.where(Document.position.between(start, last)).order_by(Document.position)
            with workspace.database.read() as session:
                rows = session.connection().execute(batch).all()
            yield from ((halver_id, verdicts[position]) for position, halver_id in paced(rows))

    return stream()
