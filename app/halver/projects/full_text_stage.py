"""The question that assesses a screening's full texts."""

from itertools import count

from sqlalchemy.orm import Session

from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.store.projects import Question
from halver.store.review import stages

USUAL_REASONS = [
    "Wrong population",
    "Wrong intervention",
    "Wrong comparator",
    "Wrong outcomes",
    "Wrong study design",
    "Wrong publication type",
]


def of(session: Session, screening: Question) -> Question | None:
    """The first question with a yes and a no that follows it."""
    return next((q for q in stages.followers(session, screening) if q.classes.are_two), None)


def add(session: Session, asked: Question) -> Question:
    """With the screening's guidelines and number of reviewers. A second click adds no second."""
    screening = questions.locked(session, asked)
    if present := of(session, screening):
        return present
    taken = {q.key for q in questions.of_project(session, screening.project, with_deleted=True)}
    keys = ("full_text" if n == 1 else f"full_text_{n}" for n in count(1))
    settings = QuestionSettings(
        prompt="Does the full text meet the criteria?",
        guidelines=screening.guidelines,
        classes=["Include", "Exclude"],
        follows=screening.key,
        reasons=USUAL_REASONS,
        answers_needed=screening.answers_needed,
    )
    key = next(key for key in keys if key not in taken)
    return questions.create(session, screening.project, key, settings)
