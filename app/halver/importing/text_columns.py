"""The columns that a project's texts came from."""

from sqlalchemy.orm import Session

from halver.documents import sources
from halver.store.projects import Project


def text_columns_of(session: Session, project: Project) -> list[list[str]]:
    """Each choice of text columns among the files that remain."""
    chosen = (tuple(file.text_columns) for file in sources.remaining_files(session, project))
    return [list(columns) for columns in dict.fromkeys(chosen) if columns]


def keeps_markup(session: Session, project: Project) -> bool:
    """Whether tags were left in most of the texts, and so must be left in new ones."""
    files = sources.remaining_files(session, project)
    return sum(file.size if file.keeps_markup else -file.size for file in files) > 0
