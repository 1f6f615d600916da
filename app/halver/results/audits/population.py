"""The rows that a finished audit speaks for today, with what people said about them."""

from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Rows
from halver.learning.estimates.audit.groups import NO_CLASS, Seen
from halver.results import unlabelled
from halver.results.audits import findings, sample
from halver.results.audits.findings import Evidence
from halver.store.classes import Classes
from halver.store.projects import Question
from halver.workspace import Workspace


class Population(NamedTuple):
    """Classes are numbered by their place in the question."""

    positions: Rows
    verdicts: Rows
    seen: Seen
    left_out: int
    """The question's rows that the audit could not draw, and that had no label at the time."""

    def among(self, is_kept: Flags) -> "Population":
        kept = self.positions[is_kept], self.verdicts[is_kept], self.seen.among(is_kept)
        return Population(*kept, self.left_out)


def of_audit(workspace: Workspace, question: Question, number: int) -> Population:
    """Rows labelled before the audit count with today's label. Later labels are no sample."""
    findings.up_to_date(workspace, question)
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        evidence = Evidence.of_finished(session, sample.finished(session, question, number))
        today = unlabelled.codes(session, question, model)
    snapshot = evidence.snapshot
    size, drawn = len(snapshot.codes), snapshot.unlabelled[evidence.sample.rows]
    then = np.append(today, np.full(size, unlabelled.OUTSIDE))[:size]
    could_be_drawn = np.zeros(size, dtype=bool)
    could_be_drawn[snapshot.unlabelled] = True
    is_known = snapshot.covered & ~could_be_drawn & (then >= 0)
    known = np.flatnonzero(is_known)
    seen = Seen(
        np.append(drawn, known),
        _places(question.classes, np.append(evidence.answers, then[known])),
        np.append(evidence.sample.weights, np.ones(len(known))),
    )
    is_kept = is_known | (could_be_drawn & (then != unlabelled.OUTSIDE))
    waiting = question.project.document_count - len(today)
    left_out = int((today != unlabelled.OUTSIDE).sum() - is_kept.sum()) + max(0, waiting)
    # A verdict of a class that is gone may stand for any other: the answers correct it.
    verdicts = np.zeros(size, dtype=np.intp)
    verdicts[snapshot.unlabelled] = np.maximum(0, _places(question.classes, evidence.codes))
    return Population(np.arange(size), verdicts, seen, left_out).among(is_kept)


def _places(classes: Classes, codes: Rows) -> Rows:
    known = [int(value) for value in classes.names]
    places = np.full(max(*known, codes.max(initial=0)) + 2, NO_CLASS)  # the last is for −1
    places[known] = np.arange(len(known))
    return places[codes]
