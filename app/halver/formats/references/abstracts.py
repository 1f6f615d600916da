"""Tell the lead of a file of references that has only titles."""

from dataclasses import replace

from halver.formats.references.fields import abstract_columns
from halver.formats.table import Table, cell_text
from halver.formats.vocabulary import says_no_abstract

_NOTE = (
    "The file has no abstracts, so people and the model have only the titles to go by. "
    'If the database has them, export it again with abstracts, as RIS or in "PubMed format".'
)


def with_note_on_abstracts(table: Table) -> Table:
    columns = abstract_columns(table.columns)
    rows = table.rows() if columns else ()
    if any(not says_no_abstract(cell_text(row.cells[c])) for row in rows for c in columns):
        return table
    return replace(table, notes=[*table.notes, _NOTE])
