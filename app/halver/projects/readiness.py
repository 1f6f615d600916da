"""How far a project's features have come, in words for a page."""

from typing import NamedTuple

from sqlalchemy import select

from halver.selection.feature_files import FeatureFiles, Stage
from halver.store import file_locks
from halver.store.imports import Import, ImportState
from halver.store.projects import Project
from halver.workspace import Workspace

NO_WORKER = (
    "No worker is running, so this has to wait. Whoever runs Halver needs to start "
    "“halver worker”, or to restart the server without “--no-jobs”."
)


class Readiness(NamedTuple):
    is_busy: bool
    sentence: str
    is_limited: bool = False
    """Whether embeddings were wanted, but cannot be had."""


def has_worker(workspace: Workspace) -> bool:
    """Whether any process runs background jobs."""
    return bool(file_locks.live_workers(workspace.settings))


def of_features(workspace: Workspace, project: Project) -> Readiness:
    found = _of_files(workspace.features.files(project), project)
    if found.is_busy and not has_worker(workspace):
        return Readiness(True, f"{found.sentence} {NO_WORKER}")
    return found


def _of_files(files: FeatureFiles, project: Project) -> Readiness:
    if project.problem and files.due():
        return Readiness(
            True, f"The model could not be prepared, and Halver keeps trying. {project.problem}"
        )
    if not files.has_words():
        return Readiness(True, "The model is being prepared. You can label meanwhile.")
    if files.model is None:
        return Readiness(False, "The model works on words alone: sentence embeddings are off.")
    if files.has_embeddings():
        return Readiness(
            False, f"The model works on words and on sentence embeddings ({files.model})."
        )
    if files.refusal_file.exists():
        return Readiness(False, f"The model works on words alone. {files.refusal}", True)
    if files.missing(Stage.DOWNLOAD):
        doing = f"is fetching the language model {files.model}, which is downloaded only once"
    else:
        share, seconds = files.progress()
        left = "" if seconds is None else f", {time_in_words(seconds)} left"
        doing = f"is working out what the documents mean ({share:.0%} done{left})"
    verdicts = (
        "have to wait" if project.had_embeddings else "come from words alone, and are less accurate"
    )
    return Readiness(
        True,
        f"Halver {doing}. You can label meanwhile. Until it is done, the model’s verdicts "
        f"{verdicts}. No text leaves this machine.",
    )


def time_in_words(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 2:
        return "about a minute"
    return f"about {minutes} minutes" if minutes < 90 else f"about {round(minutes / 60)} hours"


def count_and_busy(workspace: Workspace, project: Project) -> tuple[int, bool]:
    """The documents so far, and whether an import, features or embeddings are under way."""
    importing = select(Import).filter_by(project_id=project.id, state=ImportState.RUNNING).exists()
    both = select(Project, importing).where(Project.id == project.id)
    with workspace.database.read() as session:  # one query, since an import may end at any moment
        project, is_importing = session.execute(both).one()
    return project.document_count, is_importing or of_features(workspace, project).is_busy
