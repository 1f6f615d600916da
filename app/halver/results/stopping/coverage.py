"""How many of a question's documents have been read."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.learning.arrays import Flags, Rows
from halver.learning.goals import FIND_ALL
from halver.selection.label_history import UNDECIDED
from halver.selection.question_model import QuestionModel
from halver.store import direct, filters
from halver.store.answers import Kind, LabelRow, LabelState, Origin, Vote
from halver.store.classes import YES
from halver.store.projects import Question

_SKIPS = select(Vote).filter_by(
    question_id=LabelRow.question_id, position=LabelRow.position, kind=Kind.SKIP
)
_OPEN = select(LabelRow.position, LabelRow.origin, _SKIPS.exists()).where(
    LabelRow.question_id == bindparam("question"), LabelRow.state == LabelState.OPEN
)


@dataclass(frozen=True)
class Coverage:
    """The question's documents, with copies counted once."""

    labelled: int
    found: int
    disputed: int
    """Unsure ones too."""
    skipped: list[int]
    is_unread: Flags
    unread: int
    """With those that are still being prepared."""
    in_bulk: int
    """Of the unread, those that a batch has labelled. They are never picked."""

    @property
    def left_to_pick(self) -> int:
        return self.unread - self.in_bulk

    @property
    def undecided(self) -> int:
        return self.disputed + len(self.skipped)


def coverage_of(
    session: Session, question: Question, model: QuestionModel, with_batches: bool = True
) -> Coverage:
    """Without `with_batches`, a document that only a batch has labelled is unread."""

    def among(rows: Rows | list[int]) -> Flags:
        return np.asarray(filters.flags_at(rows, model.corpus.size) & model.askable)

    entries = model.history.entries
    batched = entries["original"][entries["in_batch"]]
    entries = entries if with_batches else entries[~entries["in_batch"]]
    originals, codes = entries["original"], entries["code"]
    is_answered = among(originals)
    is_skipped = among(_passed_over(session, question, model)) & ~is_answered
    is_unread = model.askable & ~is_answered & ~is_skipped
    labelled = int(np.count_nonzero(among(originals[codes != UNDECIDED])))
    preparing = max(0, question.project.document_count - model.corpus.size)
    return Coverage(
        labelled=labelled,
        found=int(np.count_nonzero(among(originals[codes == int(YES)]))),
        disputed=int(np.count_nonzero(is_answered)) - labelled,
        skipped=np.flatnonzero(is_skipped).tolist(),
        is_unread=is_unread,
        unread=int(np.count_nonzero(is_unread)) + preparing,
        in_bulk=int(np.count_nonzero(is_unread & among(batched))),
    )


def _passed_over(session: Session, question: Question, model: QuestionModel) -> list[int]:
    """Skipped documents. Picks that were brought back or undone count too, while one is next."""
    rows = direct.run(session, _OPEN, question=question.id).all()
    skipped = [position for position, _, is_skipped in rows if is_skipped]
    returned = [p for p, origin, is_skipped in rows if origin is Origin.PICKED and not is_skipped]
    if returned and question.goal == FIND_ALL:
        pick = model.pick(question, skipped)
        if pick and pick.position in model.originals(returned):
            skipped += returned
    return model.originals(skipped)
