"""Gives each person their next document."""

from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import Executable, bindparam, select
from sqlalchemy.orm import Session

from halver.labelling import corpus, labels, reservations, stopping
from halver.labelling.audits import sample
from halver.labelling.reservations import Hold
from halver.labelling.workspace import Workspace
from halver.store import direct
from halver.store.answers import Kind, Label, LabelState, Origin, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question

_VOTED = select(Vote.position).filter_by(
    question_id=bindparam("question"), user_id=bindparam("user")
)
_SKIPPED = _VOTED.filter_by(kind=Kind.SKIP)
_WAITING = (
    select(Label.position)
    .filter_by(question_id=bindparam("question"), state=LabelState.WAITING)
    .where(~_VOTED.where(Vote.position == Label.position).exists())
    .order_by(Label.since)
    .limit(bindparam("most"))
)


@dataclass(frozen=True)
class Task:
    document: Document
    origin: Origin
    labels_used: int
    advice: stopping.StopAdvice

    @property
    def may_stop(self) -> bool:
        return self.advice.may_stop


class NoTask(Enum):
    FINISHED = auto()
    HELD_BY_OTHERS = auto()
    PREPARING = auto()


def next_task(workspace: Workspace, question: Question, user: User) -> Task | NoTask:
    """The user's reserved document, or else a second opinion, an audit's next, or a new pick."""
    if not question.project.document_count:
        return NoTask.PREPARING
    refused: list[int] = []  # by the database, which may know more than the model does
    while True:
        with workspace.selection.picker(question) as model:
            with workspace.database.read() as session:
                held = reservations.live(session, question)
                mine = next((each for each in held if each.user_id == user.id), None)
                others = [each.position for each in held if each is not mine]
                skipped = [*_positions(session, _SKIPPED, question, user), *refused]
                advice = stopping.advise(session, question, model, skipped)
                if mine and reservations.needs_answer(session, question, mine.position):
                    return _task(session, question, mine, advice)
                taken = {*others, *refused}
                waiting = _waiting_for(session, question, user, len(taken) + 1)
                second = next((each for each in waiting if each not in taken), None)
                audited = None
                if second is None:
                    audited = sample.next_to_ask(session, question, model, {*skipped, *others})

            if second is not None:
                offer = second, Origin.SECOND_OPINION, len(model.labels)
            elif audited is not None:
                offer = audited, Origin.AUDITED, len(model.labels)
            elif pick := advice.pick(model, question, skipped, others):
                offer = pick.position, Origin.PICKED, pick.labels_used
            elif model.corpus.version != question.project.corpus_version:
                return NoTask.PREPARING
            elif waiting or refused or (others and model.pick(question, skipped)):
                return NoTask.HELD_BY_OTHERS
            else:
                return NoTask.FINISHED

            with workspace.database.write_unsynced() as session:  # it holds no answer
                revision = labels.lock(session, question)
                if offer[1] is Origin.PICKED:
                    stopping.note_pick(session, question, advice, revision)
                if mine:
                    reservations.release(session, question, user)
                won = reservations.reserve(session, question, user, *offer, revision)
                task = won and _task(session, question, won, advice)
            if task:
                return task
            refused.append(offer[0])


def _positions(
    session: Session, query: Executable, question: Question, user: User, **more: int
) -> list[int]:
    return list(direct.run(session, query, question=question.id, user=user.id, **more).scalars())


def _waiting_for(session: Session, question: Question, user: User, limit: int) -> list[int]:
    """Documents that need another opinion and lack this user's, oldest first."""
    if question.answers_needed == 1:
        return []
    return _positions(session, _WAITING, question, user, most=limit)


def _task(session: Session, question: Question, hold: Hold, advice: stopping.StopAdvice) -> Task:
    document = corpus.at(session, question.project, hold.position)
    return Task(document, hold.origin, hold.labels_used, advice)
