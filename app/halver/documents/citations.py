"""What annotators see of a reference beside its text."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.formats.references.fields import Reference, holds_references, reference_of
from halver.formats.table import Cell
from halver.markup import without_markup
from halver.store.documents import Document
from halver.store.projects import Project, Question

_CELLS = select(Document.cells).filter_by(project_id=bindparam("of"), position=bindparam("at"))
_HINT_COLUMNS = select(Question.hint_column).filter_by(project_id=bindparam("of"))


def of(session: Session, project: Project, document: Document) -> Reference | None:
    if not holds_references(project.columns):
        return None
    cells = session.execute(_CELLS, {"of": project.id, "at": document.position}).scalar_one()
    return of_cells(session, project, cells)


def of_cells(session: Session, project: Project, cells: Mapping[str, Cell]) -> Reference | None:
    """For a project that holds references."""
    hints = set(session.scalars(_HINT_COLUMNS, {"of": project.id}))
    cells = {c: without_markup(v) if isinstance(v, str) else v for c, v in cells.items()}
    found = reference_of({c: None if c in hints else cell for c, cell in cells.items()})
    if found and project.is_blind:
        # The links lead to the authors, and a DOI often spells out the journal.
        found = replace(found, authors=[], journal="", doi="", pmid="", url="")
        return replace(found, volume="", issue="", first_page="", last_page="")
    return found
