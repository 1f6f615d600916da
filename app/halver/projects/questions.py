"""A project's questions and their settings."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.annotation import highlights, labels, reasons
from halver.errors import ConflictError, NotFoundError, UserError
from halver.formats.labels import yes_or_no
from halver.formats.vocabulary import EXPORT_ID
from halver.learning.goals import DEFAULT_GOAL, FIND_ALL, GOALS
from halver.learning.strategies import STRATEGIES
from halver.projects import blinding, class_changes, following, hiding
from halver.selection import hint_column
from halver.store import filters, sources
from halver.store.answers import Vote
from halver.store.classes import YES_AND_NO
from halver.store.columns.values import values_of
from halver.store.database import Database
from halver.store.projects import Project, Question, lock_project

FIRST_KEY = "label"

_KEY = re.compile(r"\w[\w-]{0,63}")
_OF_PROJECT = select(Question).filter_by(project_id=bindparam("project")).order_by(Question.id)
_WITH_KEY = select(Question).filter_by(
    project_id=bindparam("project"), key=bindparam("key"), deleted_at=None
)


class QuestionSettings(BaseModel):
    """What is left out stays as it is, or gets its default in a new question."""

    model_config = ConfigDict(extra="forbid")

    prompt: str | None = Field(default=None, description="The question as people are asked it.")
    keywords: str | None = Field(
        default=None, description="Guide the model, in the prompt's place."
    )
    hint_column: str | None = Field(
        default=None,
        description="A column of another tool's labels or scores, or an empty text for none. "
        "Only leads are told of it.",
    )
    blind: bool | None = Field(
        default=None, description="Hide references' authors and journal, in the whole project."
    )
    guidelines: str | None = Field(default=None, description="Markdown, shown beside the document.")
    classes: list[str] | None = Field(
        default=None, description="Their names. Of two, the first is 1."
    )
    reasons: list[str] | None = Field(
        default=None, description="For answering no. One that leaves the list stays on its answers."
    )
    words_for: list[str] | None = Field(default=None, description="Highlighted as for a yes.")
    words_against: list[str] | None = Field(default=None, description="Highlighted as against.")
    goal: str | None = Field(default=None, description=f"One of {', '.join(GOALS)}.")
    strategy: str | None = Field(default=None, description=f"One of {', '.join(STRATEGIES)}.")
    follows: str | None = Field(
        default=None,
        description="Another question's key, or an empty text for none. This one is then asked "
        "only of the documents labelled `1` there.",
    )
    hidden: bool | None = Field(
        default=None, description="It is then not asked, and only leads see it. Its answers stay."
    )
    answers_needed: int | None = Field(
        default=None, ge=1, le=20, description="From different people."
    )
    overlap: float | None = Field(
        default=None, ge=0, le=1, description="The share that needs that many."
    )


def export_columns(key: str) -> list[str]:
    """The people's label, then the model's verdict and score."""
    return [key, f"{key}_predicted", f"{key}_score"]


def create(
    session: Session, project: Project, key: str, settings: QuestionSettings | None = None
) -> Question:
    if not _KEY.fullmatch(key):
        raise UserError("A question's key is up to 64 letters, digits, hyphens and underscores.")
    lock_project(session, project.id)
    others = of_project(session, project, with_deleted=True)
    if any(other.key == key and other.deleted_at for other in others):
        raise ConflictError(f"The deleted question “{key}” keeps its name until it is purged.")
    taken = {EXPORT_ID}.union(*(export_columns(other.key) for other in others))
    if clash := taken.intersection(export_columns(key)):
        raise ConflictError(f"This project's export already has a column “{min(clash)}”.")
    question = Question(project=project, key=key, goal=DEFAULT_GOAL)
    question.strategy = GOALS[DEFAULT_GOAL].default_strategy
    session.add(question)
    session.flush()
    settings = settings or QuestionSettings()
    if [yes_or_no(name) for name in settings.classes or []] == ["0", "1"]:
        # The first of two classes is the + and is exported as 1, so it must not be the "no".
        settings = settings.model_copy(update={"classes": (settings.classes or [])[::-1]})
    configure(session, question, settings)
    return question


def locked(session: Session, question: Question) -> Question:
    """As it stands, and as nobody else can change it until this transaction ends."""
    labels.lock(session, question)
    return session.get_one(Question, question.id, populate_existing=True)


def configure(session: Session, question: Question, settings: QuestionSettings) -> None:
    """`question` must be new, or come from `locked`."""
    for field, what, limit in [
        ("prompt", "The question", 500),
        ("keywords", "The keywords", 500),
        ("guidelines", "The guidelines", 50_000),
    ]:
        if (text := getattr(settings, field)) is not None:
            setattr(question, field, typed_text.free_text(text, what, limit))
    if settings.reasons is not None:
        reasons.set_list(question, settings.reasons)
    for field in ("words_for", "words_against"):
        if (typed := getattr(settings, field)) is not None:
            setattr(question, field, highlights.cleaned(typed))
    if settings.goal not in (None, question.goal):
        question.goal = _one_of(settings.goal, list(GOALS), "goal")
        question.strategy = GOALS[question.goal].default_strategy
    if settings.strategy is not None:
        question.strategy = _one_of(settings.strategy, list(STRATEGIES), "strategy")
    if settings.classes is not None:
        wanted = class_changes.from_names(question.classes, settings.classes or YES_AND_NO)
        class_changes.change(session, question, wanted)
    if question.goal == FIND_ALL and not question.classes.are_two:
        raise UserError("Finding every match needs a question with two classes.")
    if settings.hint_column not in (None, question.hint_column):
        question.hint_column = _hint_column(session, question, settings.hint_column)
    if settings.follows is not None and settings.follows != (question.follows or ""):
        following.change(session, question, settings.follows)
    if settings.hidden not in (None, question.hidden):
        hiding.change(session, question, bool(settings.hidden))

    if settings.blind is not None:
        _set_blind(session, question.project, settings.blind)

    before = question.answers_needed, question.overlap
    question.answers_needed = settings.answers_needed or question.answers_needed
    question.overlap = question.overlap if settings.overlap is None else settings.overlap
    if (question.answers_needed, question.overlap) != before:
        voted = select(Vote.position).filter_by(question_id=question.id).distinct()
        labels.settle(session, question, question.revision, session.scalars(voted).all())


def of_project(session: Session, project: Project, with_deleted: bool = False) -> list[Question]:
    found = session.scalars(_OF_PROJECT, {"project": project.id})
    return [each for each in found if with_deleted or not each.deleted_at]


def asked(session: Session, project: Project) -> list[Question]:
    """Those that are not hidden. There is always one."""
    return [each for each in of_project(session, project) if not each.hidden]


def visible(session: Session, project: Project, is_lead: bool) -> list[Question]:
    return of_project(session, project) if is_lead else asked(session, project)


def with_key(session: Session, project: Project, key: str) -> Question:
    where = {"project": project.id, "key": key}
    if _KEY.fullmatch(key) and (question := session.scalar(_WITH_KEY, where)):
        return question
    raise NotFoundError("This project has no such question.")


def hint_choices(session: Session, project: Project) -> list[str]:
    """The columns that annotators do not see, as text or beside it."""
    shown = [*project.shown_columns, *(project.blinded_columns or [])]
    seen = [*shown, *_text_columns(session, project)]
    return [name for name in project.columns if name.casefold() not in map(str.casefold, seen)]


def preload_hints(database: Database, project: Project, column: str | None) -> None:
    """Spares `configure` a pass over the documents while others wait to write."""
    if column:
        with database.read() as session:
            values_of(session, project, filters.known_column(column, project.columns))


def _set_blind(session: Session, project: Project, blind: bool) -> None:
    lock_project(session, project.id)
    if not blind:
        blinding.turn_off(project)
    elif not project.is_blind:
        blinding.turn_on(project, _text_columns(session, project))


def _text_columns(session: Session, project: Project) -> list[str]:
    """Of removed files too, since their rows can come back."""
    return [name for file in sources.of_project(session, project) for name in file.text_columns]


def _hint_column(session: Session, question: Question, name: str | None) -> str | None:
    if not name:
        return None
    project, classes = question.project, question.classes
    column = filters.known_column(name, project.columns)
    if column not in hint_choices(session, project):
        raise UserError(f"Annotators see the column “{column}”, so it cannot hold hints.")
    values = hint_column.read(session, project, column, classes).values
    if not (values != values[:1]).any():
        wanted = "yes and no, or scores" if classes.are_two else "the names of the classes"
        raise UserError(f"The column “{column}” tells no rows apart. Hints are {wanted}.")
    return column


def _one_of(name: str | None, known: Sequence[str], what: str) -> str:
    if name is None or name not in known:
        raise UserError(f"The {what} must be one of {', '.join(known)}.")
    return name
