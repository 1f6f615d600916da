"""What several commands need."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

    from halver.store.projects import Project, Question
    from halver.workspace import Workspace

ProjectName = Annotated[str, typer.Option("--project", help="The project's name.")]
QuestionKey = Annotated[str | None, typer.Option(help="The question's key. Default: the first.")]
Where = Annotated[
    list[str] | None,
    typer.Option(help="Only rows such as source=web or 'year>=2020'. Repeat it for several."),
]


def open_workspace(is_server: bool = False) -> "Workspace":
    from halver.settings import load_settings
    from halver.workspace import Workspace

    return Workspace(load_settings(), is_server)


def open_project(name: str) -> tuple["Workspace", "Project"]:
    from halver.projects import projects

    workspace = open_workspace()
    with workspace.database.read() as session:
        return workspace, projects.named(session, name)


def open_question(project: str, key: str | None) -> tuple["Workspace", "Question"]:
    from halver.projects import questions

    workspace, found = open_project(project)
    with workspace.database.read() as session:
        key = key or questions.of_project(session, found)[0].key
        return workspace, questions.with_key(session, found, key)


def progress_bar(description: str) -> "Progress":
    """With one task. On standard error, and only where a person is watching."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    bar.add_task(description, total=None)
    return bar
