"""A question's settings, and new questions."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.projects import following, questions, readiness
from halver.projects.questions import QuestionSettings
from halver.selection import hint_column as hint_cells
from halver.store.projects import Project, Question
from halver.web.pages.dependencies import LeadQuestion
from halver.web.pages.projects import classes, question_list
from halver.web.rendering import redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}")

_Text = Annotated[str, Form()]
_FIELDS = (
    "prompt",
    "keywords",
    "hint_column",
    "guidelines",
    "goal",
    "strategy",
    "follows",
    "blind",
)


def _lines(typed: str) -> list[str]:
    return [line for line in typed.splitlines() if line.strip()]


def _shown(question: Question) -> object:
    return [getattr(question, name) for name in _FIELDS]


@router.get("/settings")
def show(request: Request, site: ThisSite, question: LeadQuestion, saved: bool = False) -> Response:
    features = readiness.of_features(site.workspace, question.project)
    context = {"features": features, "saved": saved, "shown": _shown(question)}
    with site.database.read() as session:
        context |= classes.card(session, question) | question_list.card(session, question.project)
        context["hint_choices"] = questions.hint_choices(session, question.project)
        context["follow_choices"] = following.choices(
            question, questions.of_project(session, question.project)
        )
        if column := question.hint_column:
            table = hint_cells.read(session, question.project, column, question.classes)
            context["hints_read"] = len(table.rows)
    return render(request, "projects/settings.html", question=question, **context)


@router.post("/settings")
def save(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    seen: Seen = "",
    prompt: _Text = "",
    keywords: _Text = "",
    hint_column: _Text = "",
    blind: Annotated[bool, Form()] = False,
    guidelines: _Text = "",
    follows: _Text = "",
    goal: Annotated[str | None, Form()] = None,
    strategy: Annotated[str | None, Form()] = None,
) -> Response:
    questions.preload_hints(site.database, asked.project, hint_column)
    with site.database.write() as session:
        question = questions.locked(session, asked)
        refuse_if_changed(seen, _shown(question))
        settings = QuestionSettings(
            prompt=prompt,
            keywords=keywords,
            hint_column=hint_column,
            blind=blind,
            guidelines=guidelines,
            follows=follows,
            goal=goal,
            strategy=None if strategy == question.strategy else strategy,  # a goal brings its own
        )
        questions.configure(session, question, settings)
    return redirect(request, f"/questions/{question.id}/settings?saved=1")


@router.post("/another")
def add_question(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    key: _Text = "",
    prompt: _Text = "",
    names: Annotated[str, Form(alias="classes")] = "",
    goal: Annotated[str | None, Form()] = None,
) -> Response:
    settings = QuestionSettings(prompt=prompt, goal=goal, classes=_lines(names) or None)
    with site.database.write() as session:
        project = session.get_one(Project, question.project_id)
        made = questions.create(session, project, "_".join(key.split()), settings)
    return redirect(request, f"/questions/{made.id}/label")
