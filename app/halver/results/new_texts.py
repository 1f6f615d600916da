"""Labels the rows of a file that is no part of any project."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from halver.errors import UserError
from halver.formats.columns.choice import choose_columns
from halver.formats.columns.text import shown_text
from halver.formats.names import listing
from halver.formats.references.fields import holds_references
from halver.formats.table import Cell, NestedRow, Table
from halver.learning.text_model import TextModel
from halver.projects import questions
from halver.results import text_models
from halver.results.export.files import Export, table_file, with_added_columns

_ROWS_AT_ONCE = 500


def labelled(
    model: TextModel,
    table: Table,
    name: str,
    text_columns: Sequence[str],
    file_format: str,
    on_rows: Callable[[int], None],
) -> Export:
    """The file's rows, each with a verdict and a score."""
    chosen = choose_columns(table, text_columns or _model_columns(model, table)).text

    def rows() -> Iterator[list[Cell]]:
        source = table.rows()
        while batch := list(islice(source, _ROWS_AT_ONCE)):
            texts = [shown_text(row.cells, chosen, model.about.keeps_markup) for row in batch]
            found = text_models.verdicts(model, texts)
            for row, verdict in zip(batch, found, strict=True):
                yield NestedRow([*map(row.cells.get, table.columns), *verdict], row.nesting)
            on_rows(len(batch))

    added = questions.export_columns(model.about.question)[1:3]
    with_verdicts = with_added_columns(table.columns, added, rows(), chosen)
    return table_file(name, file_format, with_verdicts)


def _model_columns(model: TextModel, table: Table) -> list[str]:
    """The columns that the model was trained on. Empty leaves them to be guessed."""
    present = {column.casefold() for column in table.columns}
    trained = {tuple(map(str.casefold, each)): each for each in model.about.text_columns}
    found = [columns for folded, columns in trained.items() if present.issuperset(folded)]
    if len(found) == 1:
        return found[0]
    if not found and (not trained or _leaves_no_choice(table)):
        return []
    raise UserError(
        f"The model was trained on the text in {' or in '.join(map(listing, trained.values()))}, "
        f"and this file has {listing(table.columns)}. Name its text with --text-column."
    )


def _leaves_no_choice(table: Table) -> bool:
    guess = choose_columns(table)
    return holds_references(table.columns) or {*guess.text, guess.id}.issuperset(table.columns)
