"""Sorts a review's documents into batches, by when they could be picked.

A pick is evidence only about documents that could have been picked in its place. So a later upload
is a batch of its own, and so are rows that a filter or a merge kept out for a while.
"""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy.orm import Session

from halver.documents import copies
from halver.learning.arrays import Flags, Rows
from halver.results.stopping import pick_history
from halver.results.stopping.pick_history import PickConditions, PickHistory
from halver.selection.corpus import ProjectCorpus
from halver.selection.question_model import QuestionModel
from halver.store import filters
from halver.store.projects import Project, Question


class Batching(NamedTuple):
    is_evidence: Flags
    """For each period of the history, and last for picks from before it."""
    batch_of: Rows
    """For each position. Only those that the question asks about have a batch."""
    sizes: Rows


class Repeats(NamedTuple):
    merged_away: list[int]
    twins: dict[int, int]
    """Documents that only a shown column sets apart, each with the first row of its text."""


@dataclass
class _Cache:
    repeats: Repeats | None = None
    questions: dict[int, tuple[object, PickHistory, list[Batching]]] = field(default_factory=dict)


_CACHES: WeakKeyDictionary[ProjectCorpus, _Cache] = WeakKeyDictionary()


def of(
    session: Session, question: Question, model: QuestionModel
) -> tuple[PickHistory, list[Batching]]:
    """The first batching uses every pick.

    Others leave picks out to have fewer batches: those from a pool that had been narrowed, or all
    that were not from today's whole pool. Without them, one pick under a filter, or a few before a
    second upload, would split the evidence for good.
    """
    cached = _CACHES.setdefault(model.corpus, _Cache()).questions
    rows = question.row_filter, question.follows, question.update_position
    key = pick_history.latest_revision(session, question), rows
    if (found := cached.get(question.id)) is None or found[0] != key:
        history = pick_history.load(session, question)
        found = cached[question.id] = key, history, _batchings(session, question, model, history)
    return found[1:]


def repeats(session: Session, project: Project, corpus: ProjectCorpus) -> Repeats:
    cache = _CACHES.setdefault(corpus, _Cache())
    if cache.repeats is None:
        first = corpus.copies
        parting = project.shown_columns or project.blinded_columns or project.parting_columns
        if parting or copies.merged_pairs(session, project):
            first = copies.of_equal_texts(session, project)
        away = [c for c, o in corpus.copies.items() if first.get(c, c) != first.get(o, o)]
        twins = {p: f for p, f in first.items() if p < corpus.size and p not in corpus.copies}
        cache.repeats = Repeats(sorted(away), twins | {f: f for f in twins.values()})
    return cache.repeats


def _batchings(
    session: Session, question: Question, model: QuestionModel, history: PickHistory
) -> list[Batching]:
    pools: dict[int, Flags] = {}
    distinct: dict[bytes, Flags] = {}  # most periods share a pool
    for period, conditions in enumerate(history.conditions):
        if conditions.gives_evidence:
            pool = _pool(session, question.project, model, conditions)
            pools[period] = distinct.setdefault(pool.tobytes(), pool)
    growing: dict[int, Flags] = {}
    widest = np.zeros_like(model.askable)
    for period, pool in pools.items():
        if not (widest & ~pool).any():
            widest = growing[period] = pool

    def batching(used: dict[int, Flags]) -> Batching:
        batch_of = np.zeros(np.count_nonzero(model.askable), dtype=np.intp)
        for pool in {id(pool): pool for pool in used.values()}.values():
            batch_of = np.unique(2 * batch_of + ~pool[model.askable], return_inverse=True)[1]
        by_position = np.zeros(model.corpus.size, dtype=np.intp)
        by_position[model.askable] = batch_of
        is_evidence = np.isin(np.arange(len(history.revisions) + 1), list(used))
        return Batching(is_evidence, by_position, np.bincount(batch_of, minlength=1))

    whole = {period: pool for period, pool in pools.items() if np.array_equal(pool, model.askable)}
    choices = {tuple(used): used for used in (pools, growing, whole or pools)}
    return [batching(used) for used in choices.values()]


def _pool(
    session: Session, project: Project, model: QuestionModel, conditions: PickConditions
) -> Flags:
    """Which of today's documents could be picked then. A copy was ranked with its original."""
    size = model.corpus.size
    in_pool = np.arange(size) < conditions.document_count
    if conditions.row_filter:
        matching = filters.matching(session, project, conditions.row_filter)
        in_pool &= np.isin(np.arange(size), matching)
    for start, stop in conditions.removed:
        in_pool[start:stop] = False
    in_pool[[original for copy, original in model.corpus.copies.items() if in_pool[copy]]] = True
    in_pool[model.corpus.originals(range(min(size, conditions.update_position or 0)))] = False
    in_pool[[position for position in conditions.merged_away if position < size]] = False
    return np.asarray(in_pool & model.askable)
