"""The rows that a finished audit speaks for today, with what people said about them."""

from typing import NamedTuple

import numpy as np
from scipy.special import pdtr, pdtrc

from halver.errors import ConflictError
from halver.learning.arrays import Flags, Rows
from halver.learning.estimates.audit.groups import NO_CLASS, Seen
from halver.results import unlabelled
from halver.results.audits import findings
from halver.results.audits.findings import Evidence, Findings
from halver.store.classes import Classes
from halver.store.projects import Question
from halver.workspace import Workspace

_BY_CHANCE = 0.001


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
    evidence = findings.evidence_of(workspace, question, number)
    model = workspace.selection.model(question)
    with workspace.database.read() as session:
        today = unlabelled.codes(session, question, model)
    _check_classes(question.classes, evidence)
    snapshot = evidence.snapshot
    size, drawn = len(snapshot.codes), snapshot.unlabelled[evidence.sample.rows]
    then = np.append(today, np.full(size, unlabelled.OUTSIDE))[:size]
    if not _are_gone_by_chance(evidence, then[snapshot.unlabelled] == unlabelled.OUTSIDE):
        raise ConflictError(
            f"The rows that were removed or left out since audit {number} seem chosen by their "
            "labels, so its sample no longer stands for the rest. Shares and grades need a new "
            "audit, or those rows back."
        )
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


def _check_classes(classes: Classes, evidence: Evidence) -> None:
    """Only after a merge do the answers still say which of today's classes a document is in."""
    audit = evidence.audit
    offered = Findings.of(audit).values
    if added := [name for value, name in classes if value not in offered]:
        raise ConflictError(
            f"“{added[0]}” was no class when audit {audit.number} was answered, so its documents "
            "went to other classes. Shares and grades need a new audit."
        )
    answered = {*audit.known, *map(str, evidence.answers.tolist())}
    if removed := [v for v in classes.former if v in answered and not classes.counts_as(v)]:
        raise ConflictError(
            f"Audit {audit.number} cannot say where the documents of the removed class "
            f"“{classes.names[removed[0]]}” belong. Shares and grades need a new audit, or that "
            "class back."
        )


def _are_gone_by_chance(evidence: Evidence, is_gone: Flags) -> bool:
    """Whether about as many of the gone rows were drawn as chance would have it.

    Removing the rows labelled as spam takes all spam from the sample, and little from the corpus.
    """
    strata, drawn = evidence.snapshot.strata, evidence.sample.rows
    sizes = np.bincount(strata)
    chances = np.bincount(strata[drawn], minlength=len(sizes)) / np.maximum(1, sizes)
    expected, found = chances[strata[is_gone]].sum(), int(is_gone[drawn].sum())
    as_many = pdtrc(found - 1, expected) if found else 1
    return bool(min(as_many, pdtr(found, expected)) > _BY_CHANCE)


def _places(classes: Classes, codes: Rows) -> Rows:
    """A merged class has the place of the one that it went into."""
    order = {value: place for place, value in enumerate(classes.names)}
    distinct, each = np.unique(codes, return_inverse=True)
    places = [order.get(classes.counts_as(str(code)) or "", NO_CLASS) for code in distinct]
    return np.array(places, dtype=np.intp)[each]
