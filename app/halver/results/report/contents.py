"""The counts, settings and estimates that a paper needs."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from halver.errors import ConflictError
from halver.learning.goals import FIND_ALL, kernel_for
from halver.learning.strategies import STRATEGIES, strategy_for
from halver.learning.svm.binary import SvmSettings
from halver.projects import full_text_stage
from halver.results import question_status
from halver.results.question_status import AuditStatus, QuestionStatus
from halver.results.report import prisma
from halver.results.report.prisma import Flow
from halver.results.stopping import pick_history
from halver.results.stopping.coverage import Coverage
from halver.results.stopping.pick_history import PickConditions
from halver.selection.question_model import QuestionModel
from halver.store.answers import OPINIONS, LabelRow, LabelState, Origin, Vote
from halver.store.audits import audits_of
from halver.store.base import now
from halver.store.projects import Question
from halver.store.review import stages
from halver.workspace import Workspace


@dataclass(frozen=True)
class Work:
    """What was done with the documents that the question covers today. Copies count once."""

    by_origin: Counter[Origin]
    """How each answered document first came up."""
    picks: list[tuple[PickConditions | None, int]]
    """How many answered documents were picked under each set of conditions, oldest first."""
    people: int
    answered_twice: int
    """By more than one person."""
    disagreed: int
    decided: int
    waiting: int


@dataclass(frozen=True)
class Report:
    made_at: datetime
    version: str
    status: QuestionStatus
    coverage: Coverage
    rows: int
    """Without the removed ones."""
    distinct: int
    """The documents that the question is about, copies counted once."""
    work: Work
    audits: list[AuditStatus]
    """Every finished one, newest first, so that none can be left out for being poor."""
    strategy: str
    shares: Mapping[str, float]
    svm: SvmSettings
    embedding_model: str | None
    has_question_prior: bool
    hint_column: str | None
    """None too where its hints were of no use."""
    flow: Flow | None
    """For a review."""
    full_text_work: Work | None


def strategy_title(name: str, many_classes: bool) -> str:
    """Of the strategy that really picks. One that needs two classes gives way to another."""
    chosen = STRATEGIES[name]
    is_used = strategy_for(name, many_classes) is chosen.strategy
    return chosen.title if is_used else "Density-weighted uncertainty"


def subject(session: Session, question: Question) -> Question:
    """A review has one report for both of its stages, which is that of the screening."""
    earlier = stages.followed(session, question)
    if earlier and _is_review(earlier):
        full = full_text_stage.of(session, earlier)
        return earlier if full and full.id == question.id else question
    return question


def _is_review(question: Question) -> bool:
    return question.goal == FIND_ALL and not question.follows


def of(workspace: Workspace, question: Question) -> Report:
    if not question.project.document_count:
        raise ConflictError("The project has no documents yet.")
    model = workspace.selection.model(question, wait_for_features=True)
    with workspace.database.read() as session:
        parts, distinct = model.corpus.representation, int(model.askable.sum())
        work = _work(session, question, model)
    status = question_status.of(workspace, question)
    if parts is None or status.coverage is None:
        raise ConflictError("The model is still being prepared.")
    kernel, settings = kernel_for(parts.features, question.goal)
    with workspace.database.read() as session:
        finished = [a for a in audits_of(session, question) if a.finished_at and a.has_model]
        full = full_text_stage.of(session, question) if _is_review(question) else None
    full_text_work = None
    if full:
        full_text_model = workspace.selection.model(full)
        with workspace.database.read() as session:
            full_text_work = _work(session, full, full_text_model, question.update_position)
    return Report(
        made_at=now(),
        version=version("halver"),
        status=status,
        coverage=status.coverage,
        rows=int(model.corpus.remains.sum()),
        distinct=distinct,
        work=work,
        audits=[question_status.of_audit(workspace, question, audit) for audit in finished],
        strategy=strategy_title(question.strategy, not question.classes.are_two),
        shares=kernel.shares,
        svm=settings,
        embedding_model=parts.embedding_model,
        has_question_prior=model.has_question_prior,
        hint_column=question.hint_column if model.hints() else None,
        flow=prisma.flow(workspace, question) if _is_review(question) else None,
        full_text_work=full_text_work,
    )


def _work(
    session: Session, question: Question, model: QuestionModel, update_position: int | None = None
) -> Work:
    askable = model.askable & ~model.corpus.found_before(update_position)

    def document(position: int) -> int | None:
        original = model.corpus.copies.get(position, position)
        return original if position < model.corpus.size and askable[original] else None

    picked_at = func.coalesce(LabelRow.picked_at, LabelRow.since).label("picked_at")
    labels = select(
        LabelRow.position, LabelRow.origin, LabelRow.state, LabelRow.decision_id, picked_at
    ).add_columns(LabelRow.batch)
    labels = labels.filter_by(question_id=question.id).where(LabelRow.state != LabelState.OPEN)
    firsts = {}
    for label in session.execute(labels.order_by(LabelRow.since.desc(), LabelRow.position.desc())):
        if (original := document(label.position)) is not None:
            firsts[original] = label

    people: dict[int, set[int]] = defaultdict(set)
    values: dict[int, set[str]] = defaultdict(set)
    votes = select(Vote.position, Vote.user_id, Vote.value).filter_by(question_id=question.id)
    for position, user, value in session.execute(votes.where(Vote.kind.in_(OPINIONS))):
        if (original := document(position)) is not None:
            people[original].add(user)
            values[original] |= {value} if value else set()
    twice = [original for original, users in people.items() if len(users) > 1]

    history = pick_history.load(session, question)
    picks = [a.picked_at for a in firsts.values() if a.origin is Origin.PICKED and not a.batch]
    periods = sorted(Counter(history.periods(np.array(picks, dtype=int)).tolist()).items())
    return Work(
        by_origin=Counter(Origin.BATCH if each.batch else each.origin for each in firsts.values()),
        picks=[(history.conditions[n] if n >= 0 else None, count) for n, count in periods],
        people=len(set().union(*people.values())),
        answered_twice=len(twice),
        disagreed=sum(len(values[original]) > 1 for original in twice),
        decided=sum(label.decision_id is not None for label in firsts.values()),
        waiting=sum(label.state is LabelState.WAITING for label in firsts.values()),
    )
