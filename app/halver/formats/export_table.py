"""What every writer is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from halver.formats.table import Cell


@dataclass(frozen=True)
class ExportTable:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    text_columns: Sequence[str] = ()
    """Those that annotators read, in any of the project's files."""
    decision_column: str | None = None
    """The label that says with 1 or 0 whether to include a reference."""
