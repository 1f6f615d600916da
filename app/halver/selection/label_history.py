"""The answered documents as arrays, since the stopping rules read them all after every answer."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.selection.corpus import ProjectCorpus
from halver.store import direct
from halver.store.answers import LabelRow, LabelState, Origin
from halver.store.projects import Question

UNDECIDED = -1
_ENTRY = np.dtype(
    [(name, np.int64) for name in ("since", "picked_at", "position", "original", "code")]
    + [("picked", bool), ("in_batch", bool)],
    align=True,
)

Entries = NDArray[Any]
"""`code` is the class's value as a number, or `UNDECIDED`. `original` is what it is a copy of."""

_CHANGED = select(
    LabelRow.since,
    LabelRow.position,
    LabelRow.state,
    LabelRow.value,
    LabelRow.origin,
    LabelRow.revision,
    LabelRow.picked_at,
    LabelRow.batch,
).where(LabelRow.question_id == bindparam("question"), LabelRow.revision > bindparam("known"))


@dataclass(frozen=True, eq=False)
class LabelHistory:
    entries: Entries = field(default_factory=lambda: np.zeros(0, _ENTRY))
    """In the order of their first answers, which is the same in every process."""
    revision: int = 0
    _answered: Entries = field(default_factory=lambda: np.zeros(0, _ENTRY))
    """With those of removed rows."""

    def caught_up(self, session: Session, question: Question, corpus: ProjectCorpus) -> Self:
        """With every label that has changed since, in whichever process."""
        changed = direct.run(session, _CHANGED, question=question.id, known=self.revision).all()
        if not changed:
            return self
        answered = [
            (
                label.since,
                label.picked_at or label.since,  # the first release did not record it
                label.position,
                corpus.copies.get(label.position, label.position),
                UNDECIDED if label.value is None else int(label.value),
                label.origin is Origin.PICKED and label.batch is None,
                label.batch is not None,
            )
            for label in changed
            if label.state is not LabelState.OPEN and label.position < corpus.size
        ]
        is_kept = ~np.isin(self._answered["position"], [label.position for label in changed])
        entries = np.append(self._answered.compress(is_kept), np.array(answered, _ENTRY))
        order = np.argsort(entries["since"] << 32 | entries["position"], kind="stable")
        entries, revision = entries.take(order), max(label.revision for label in changed)
        return type(self)(_counted(entries, corpus), revision, entries)


def _counted(entries: Entries, corpus: ProjectCorpus) -> Entries:
    """A removed row's label counts only in place of a remaining duplicate's."""
    if not corpus.removed_runs:
        return entries
    positions, originals = entries["position"], entries["original"]
    stands_in = corpus.remains[originals] & ~np.isin(originals, positions)
    return entries.compress(corpus.remains[positions] | stands_in)
