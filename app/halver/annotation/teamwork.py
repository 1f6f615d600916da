"""How much each person has answered, how fast, and how well they agree."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.learning.estimates.agreement import Agreement, krippendorff_alpha, pairwise_kappa
from halver.store.answers import OPINIONS, Answer, Vote
from halver.store.people import User
from halver.store.projects import Question


class Effort(NamedTuple):
    answers: int
    seconds: float | None
    """The median time with a document, so that a coffee break does not count."""


@dataclass(frozen=True)
class Teamwork:
    efforts: dict[str, Effort]
    alpha: Agreement | None
    kappas: dict[tuple[str, str], Agreement]


def of_question(session: Session, question: Question) -> Teamwork:
    """Agreement is over people's own labels. "Unsure" and a lead's decisions are left out."""
    query = select(User.name, Vote.position, Vote.value, Answer.seconds).select_from(Vote)
    query = query.where(Vote.question_id == question.id, Vote.kind.in_(OPINIONS))
    query = query.join(Vote.answer).join(User, User.id == Vote.user_id).order_by(User.folded_name)
    labels: dict[int, dict[str, str]] = defaultdict(dict)
    times: dict[str, list[float | None]] = defaultdict(list)
    for name, position, value, seconds in session.execute(query):
        times[name].append(seconds)
        if value is not None:
            labels[position][name] = value
    efforts = {name: Effort(len(each), _median(each)) for name, each in times.items()}
    return Teamwork(efforts, krippendorff_alpha(labels), pairwise_kappa(labels))


def _median(seconds: list[float | None]) -> float | None:
    known = [each for each in seconds if each is not None]
    return median(known) if known else None
