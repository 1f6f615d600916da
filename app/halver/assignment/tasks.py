"""Gives each person their next document."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.annotation import former_classes, labels, progress, reservations
from halver.annotation.reservations import Hold
from halver.documents import lookup
from halver.projects.hiding import HiddenQuestionError
from halver.results.audits import sample
from halver.results.stopping import pick_history, stopping_rules
from halver.results.stopping.screening import RecallStatus
from halver.selection.question_model import Pick, QuestionModel
from halver.store import direct
from halver.store.answers import Kind, Origin, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question
from halver.store.review import full_texts
from halver.workspace import Workspace

_SKIPPED = select(Vote.position).filter_by(
    question_id=bindparam("question"), user_id=bindparam("user"), kind=Kind.SKIP
)


@dataclass(frozen=True)
class Task:
    document: Document
    origin: Origin
    labels_used: int
    advice: stopping_rules.StopAdvice
    awaiting: int
    """How many documents wait for the user's second opinion."""
    has_second_opinions: bool
    model: QuestionModel

    @property
    def may_stop(self) -> bool:
        return self.advice.may_stop

    @property
    def unanswered(self) -> int:
        """Of the documents that the question asks about."""
        return int(np.count_nonzero(self.model.unanswered()))

    def figures(self, is_lead: bool) -> RecallStatus | None:
        """A review's, unless they would give a colleague's answers away.

        They move with each first yes, and again with each second answer that differs.
        """
        is_hidden = self.awaiting or (self.has_second_opinions and not is_lead)
        return None if is_hidden else self.advice.recall


class NoTask(Enum):
    FINISHED = auto()
    HELD_BY_OTHERS = auto()
    PREPARING = auto()


class _Offer(NamedTuple):
    position: int
    origin: Origin
    labels_used: int


def next_task(workspace: Workspace, question: Question, user: User) -> Task | NoTask:
    if question.hidden:
        raise HiddenQuestionError
    if not question.project.document_count:
        return NoTask.PREPARING
    database = workspace.database
    lost: list[int] = []
    while True:
        with database.read() as session, workspace.selection.picker(session, question) as model:
            turn = _Turn(session, question, user, model, lost)
            if task := turn.already_reserved():
                return task
            offer = turn.second_opinion() or turn.audit_document() or turn.asked_again()
            offer = offer or turn.model_pick()
            if offer is None:
                return turn.why_nothing()
            session.close()
            with database.write_unsynced() as writing:  # a reservation need not outlast a crash
                if task := turn.reserve(writing, offer):
                    return task
        lost.append(offer.position)  # another process was quicker


class _Turn:
    """What one user could be asked now."""

    def __init__(
        self,
        session: Session,
        question: Question,
        user: User,
        model: QuestionModel,
        lost: list[int],
    ) -> None:
        self._session, self._question, self._user, self._model = session, question, user, model
        held = reservations.live(session, question)
        self._reserved = next((each for each in held if each.user_id == user.id), None)
        self._pending = [each.position for each in held if each is not self._reserved]
        self._lost = lost
        skipped = direct.run(session, _SKIPPED, question=question.id, user=user.id).scalars()
        self._skipped = [*skipped, *lost]
        self._awaiting = progress.awaiting(session, question, user)
        self._advice = stopping_rules.advise(session, question, model, self._skipped)

    def already_reserved(self) -> Task | None:
        held, session = self._reserved, self._session
        if not held or not reservations.needs_answer(session, self._question, held.position):
            return None
        model = self._model
        if self._question.follows and not model.askable[model.originals([held.position])].any():
            return None  # it is no longer included, or was not retrieved
        return self._task(session, held)

    def second_opinion(self) -> _Offer | None:
        taken = {*self._pending, *self._lost}
        free = (position for position in self._awaiting if position not in taken)
        return self._offer(next(free, None), Origin.SECOND_OPINION)

    def audit_document(self) -> _Offer | None:
        avoid = {*self._skipped, *self._pending}
        position = sample.next_to_ask(self._session, self._question, self._model, avoid)
        return self._offer(position, Origin.AUDITED)

    def asked_again(self) -> _Offer | None:
        """A document whose class was removed."""
        session, question, model = self._session, self._question, self._model
        for position in model.originals(former_classes.to_ask_again(session, question)):
            is_free = model.askable[position] and position not in {*self._skipped, *self._pending}
            if is_free and reservations.needs_answer(session, question, position):
                return self._offer(position, Origin.SECOND_OPINION)
        return None

    def model_pick(self) -> _Offer | None:
        chosen = self._pick(self._pending)
        self._conditions = self._advice.conditions_of(chosen)
        return _Offer(chosen.position, Origin.PICKED, chosen.labels_used) if chosen else None

    def why_nothing(self) -> NoTask:
        if self._model.corpus.version != self._question.project.corpus_version:
            return NoTask.PREPARING
        is_pending = self._pending and self._pick([])
        is_held = is_pending or self._lost or self._awaiting
        return NoTask.HELD_BY_OTHERS if is_held else NoTask.FINISHED

    def reserve(self, session: Session, offer: _Offer) -> Task | None:
        revision = labels.lock(session, self._question)
        if offer.origin is Origin.PICKED:
            pick_history.extend(session, self._question, self._conditions, revision)
        if self._reserved:
            reservations.release(session, self._question, self._user)
        won = reservations.reserve(session, self._question, self._user, *offer, revision)
        return won and self._task(session, won)

    def _pick(self, pending: list[int]) -> Pick | None:
        question, model = self._question, self._model
        if not question.follows:
            return self._advice.pick(model, question, self._skipped, pending)
        # Every one is read, so the order only has to put those first that can be read now.
        is_free = model.unanswered()
        is_free[model.originals([*self._skipped, *pending])] = False
        attached = full_texts.by_record(self._session, question.project, model.corpus.copies)
        first = min(is_free.nonzero()[0].tolist(), key=lambda p: p not in attached, default=None)
        return None if first is None else Pick(first, labels_used=0)

    def _task(self, session: Session, hold: Hold) -> Task:
        document = lookup.at(session, self._question.project, hold.position)
        return Task(
            document,
            hold.origin,
            hold.labels_used,
            self._advice,
            awaiting=len(self._awaiting),
            has_second_opinions=self._question.answers_needed > 1,
            model=self._model,
        )

    def _offer(self, position: int | None, origin: Origin) -> _Offer | None:
        return None if position is None else _Offer(position, origin, len(self._model.training))
