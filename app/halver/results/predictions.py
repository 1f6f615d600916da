"""The model's verdict on every document."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select

from halver.errors import UserError
from halver.results import targets
from halver.store.documents import Document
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

    def __init__(self, workspace: Workspace, question: Question) -> None:
        self._found = None
        if not question.project.document_count:
            return
        with workspace.database.read() as session:
            threshold = targets.threshold(session, question)
        model = workspace.selection.model(question, wait_for_features=True)
        self._covered = model.covered
        try:
            self._found = model.predict(threshold or 0)
        except ArithmeticError as error:
            raise UserError(f"The model could not be fitted: {error}.") from error
        self._labels = [*map(question.classes.exported, self._found.values if self._found else ())]

    def __getitem__(self, position: int) -> Verdict:
        if self._found is None or not self._covered[position]:
            return Verdict(None, None)
        _, choices, scores = self._found
        return Verdict(self._labels[choices.item(position)], written(scores.item(position)))


def written(score: float) -> float:
    return round(float(score), 8) + 0.0  # never "-0.0"


def by_id(workspace: Workspace, question: Question) -> Iterator[tuple[str, Verdict]]:
    """In upload order. The model is fitted at once, so that a failure cuts no stream short."""
    verdicts, project = Verdicts(workspace, question), question.project

    def stream() -> Iterator[tuple[str, Verdict]]:
        ids = select(Document.position, Document.halver_id).filter_by(project_id=project.id)
        for start in range(0, project.document_count, _BATCH):
            last = min(start + _BATCH, project.document_count) - 1
            batch = ids.where(Document.position.between(start, last)).order_by(Document.position)
            with workspace.database.read() as session:
                rows = session.connection().execute(batch).all()
            yield from ((halver_id, verdicts[position]) for position, halver_id in paced(rows))

    return stream()
