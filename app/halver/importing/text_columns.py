"""The columns that a project's texts came from."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.documents import sources
from halver.importing.plan import ImportPlan
from halver.store.imports import Import, ImportState
from halver.store.projects import Project


def text_columns_of(session: Session, project: Project) -> list[list[str]]:
    """Each choice of text columns with which a file's rows were added."""
    done = select(Import.plan).filter_by(project_id=project.id, state=ImportState.DONE)
    added = {file.name for file in sources.files(session, project)}
    chosen = (
        tuple(file.columns.text)
        for plan in session.scalars(done.order_by(Import.created_at))
        for file in ImportPlan.model_validate(plan).files
        if file.name in added
    )
    return [list(columns) for columns in dict.fromkeys(chosen)]
