"""The columns that a project's texts came from."""

from sqlalchemy.orm import Session

from halver.documents import sources
from halver.store.projects import Project


def text_columns_of(session: Session, project: Project) -> list[list[str]]:
    """Each choice of text columns among the files that remain."""
    chosen = (tuple(file.text_columns) for file in sources.remaining_files(session, project))
    return [list(columns) for columns in dict.fromkeys(chosen) if columns]
