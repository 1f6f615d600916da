"""What the workflows have child processes do. Each task is safe to repeat."""

from contextlib import suppress

from sqlalchemy.exc import NoResultFound

from halver.formats.options import ReadOptions
from halver.importing import example, file_preview, run, storing
from halver.projects import projects
from halver.store.imports import Import
from halver.store.projects import Project
from halver.workspace import Workspace


def import_file(workspace: Workspace, import_id: str) -> None:
    with suppress(NoResultFound):  # its project has been purged
        run.run(workspace, import_id)


def discard_rows(workspace: Workspace, import_id: str) -> None:
    """Give back the space that a failed import took in the database."""
    with workspace.database.read() as session:
        upload = session.get(Import, import_id)
    if upload and upload.project_id is not None:
        with projects.corpus_lock(workspace, upload.project_id):
            with workspace.database.read() as session:
                project = session.get_one(Project, upload.project_id)
            storing.discard_unpublished(workspace.database, project)


def make_piece(workspace: Workspace, project_id: int, stage: str, start: int) -> None:
    from halver.selection.feature_files import Piece, Stage  # an import needs no learning library

    with workspace.database.read() as session:
        project = session.get(Project, project_id)
    piece = Piece(Stage(stage), start)
    # The corpus may have changed, or another process have been quicker.
    if project and project.document_count and piece in workspace.features.files(project).due():
        workspace.features.make(project, piece)


def prepare_columns(workspace: Workspace, project_id: int) -> None:
    from halver.store.columns import values

    with workspace.database.read() as session:
        project = session.get(Project, project_id)
        if project and not values.is_prepared(workspace.settings, project):
            values.prepare(workspace.settings, session, project)


def load_readers() -> None:
    """By using them, since they load their libraries on first use."""
    file_preview.of_file(example.PATH, example.PATH.name, ReadOptions())


def load_featurizer() -> None:
    """By using it, since it loads its libraries and its language detector on first use."""
    from halver.learning.features.featurizer import Featurizer

    Featurizer.fit(["The price of oil rose.", "The price of wheat fell.", "Oil and wheat rose."])
