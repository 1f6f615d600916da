"""The heavy steps. Each runs in a child process, and is safe to repeat.

They import what they need themselves, so that a child loads only what its steps use.
"""

from importlib import import_module

from halver.labelling.workspace import Workspace
from halver.store.imports import Import
from halver.store.projects import Project


def import_file(workspace: Workspace, import_id: str) -> None:
    from halver.labelling.importing import run

    run.run(workspace, import_id)


def discard_rows(workspace: Workspace, import_id: str) -> None:
    """Give back the space that a failed import took in the database."""
    from halver.labelling import projects
    from halver.labelling.importing import storing

    with workspace.database.read() as session:
        project_id = session.get_one(Import, import_id).project_id
    if project_id is not None:
        with projects.corpus_lock(workspace, project_id):
            with workspace.database.read() as session:
                project = session.get_one(Project, project_id)
            storing.discard_unpublished(workspace.database, project)


def make_features(workspace: Workspace, project_id: int, stage: str, start: int) -> bool:
    """Whether the piece was lacking, and is there now."""
    from halver.selection.feature_files import Piece, Stage

    with workspace.database.read() as session:
        project = session.get(Project, project_id)
    piece = Piece(Stage(stage), start)
    if not project or piece not in workspace.features.files(project).due():
        return False  # the corpus has changed, or another process was quicker
    workspace.features.make(project, piece)
    return workspace.features.files(project).path(piece).exists()


def _load_readers() -> None:
    import_module("halver.labelling.importing.run")


def _load_featurizer() -> None:
    """By using it, since it loads its libraries and its language detector on first use."""
    import_module("halver.selection.feature_cache")
    from halver.learning.features.featurizer import Featurizer

    Featurizer.fit(["The price of oil rose.", "The price of wheat fell.", "Oil and wheat rose."])


WARM_UPS = (_load_readers, _load_featurizer)
"""What an upload's steps will load, in order."""
