"""Taking back a person's latest act in a project: an answer to any question, or a decision."""

from sqlalchemy import bindparam, exists, func, select
from sqlalchemy.orm import Session, aliased

from halver.accounts import access
from halver.annotation import labels, reservations
from halver.store import direct
from halver.store.answers import IS_DECISION, Answer, Kind, Vote
from halver.store.people import User
from halver.store.projects import Project, Question, Role

_LATEST_VOTE = select(func.max(Vote.answer_id)).where(
    Vote.question_id == Question.id, Vote.user_id == bindparam("user")
)
_UNDO = aliased(Answer)
_IS_UNDONE = exists().where(
    _UNDO.question_id == Answer.question_id,
    _UNDO.position == Answer.position,
    _UNDO.replaces == Answer.id,
)
_LATEST_DECISION = (
    select(Answer.id)
    .where(Answer.question_id == Question.id, Answer.user_id == bindparam("user"))
    .where(IS_DECISION, ~_IS_UNDONE)
    .order_by(Answer.id.desc())
    .limit(1)
)
_LATEST = select(_LATEST_VOTE.scalar_subquery(), _LATEST_DECISION.scalar_subquery()).where(
    Question.project_id == bindparam("project"), ~Question.hidden, Question.deleted_at.is_(None)
)


def latest_id(session: Session, project: Project, user: User) -> int:
    """0 if there is nothing to undo."""
    rows = direct.run(session, _LATEST, project=project.id, user=user.id).all()
    votes, decided = (max(filter(None, ids), default=0) for ids in zip(*rows, strict=True))
    may_undo_decision = decided > votes and access.role_in(session, user, project) is Role.LEAD
    return int(decided if may_undo_decision else votes)


def undo(session: Session, asked: Question, user: User, answer_id: int) -> Answer | None:
    """Take this act back, if it is still the user's latest. `asked` is on their screen."""
    answer = session.get(Answer, answer_id)
    if answer is None or answer.user_id != user.id:
        return None
    question = session.get_one(Question, answer.question_id)
    revision = labels.lock(session, question)
    if latest_id(session, asked.project, user) != answer_id:
        return None
    if answer.kind is Kind.DECISION:
        session.add(_undoing(answer))
    else:
        _take_back(session, session.get_one(Vote, (question.id, answer.position, user.id)))
    labels.settle(session, question, revision, [answer.position])
    if question.id == asked.id and answer.kind is not Kind.DECISION:
        reservations.release(session, question, user)
        if answer.replaces is None:
            place = answer.position, answer.origin
            reservations.reserve(session, question, user, *place, 0, answer.picked_at)
    return answer


def bring_back_skipped(session: Session, question: Question, user: User) -> None:
    """Let the documents that the user skipped be handed out to them again."""
    revision = labels.lock(session, question)
    skips = select(Vote).filter_by(question_id=question.id, user_id=user.id, kind=Kind.SKIP)
    for vote in session.scalars(skips).all():
        while _take_back(session, vote):  # with any label that the skip had replaced
            pass
        if question.former_classes is not None:  # a restored class's answer may lie under it
            labels.settle(session, question, revision, [vote.position])
    reservations.release(session, question, user)


def _take_back(session: Session, vote: Vote) -> bool:
    """Whether an earlier answer stands now."""
    session.add(_undoing(vote.answer))
    if vote.answer.replaces is None:
        session.delete(vote)
        return False
    vote.stand_for(session.get_one(Answer, vote.answer.replaces))
    return True


def _undoing(answer: Answer) -> Answer:
    same = ("question_id", "position", "user_id", "origin", "picked_at")
    return Answer(kind=Kind.UNDO, replaces=answer.id, **{n: getattr(answer, n) for n in same})
