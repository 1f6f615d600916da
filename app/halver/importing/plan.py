"""What the user chose for an import. It is stored as JSON, so that any process can carry it out."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from halver.dates import DateOrder
from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice
from halver.formats.options import ReadOptions


class KnownIds(StrEnum):
    """What happens to a row whose id the project has."""

    UPDATE = "update"
    """It updates that document, if the texts show that the two are the same."""
    OVERWRITE = "overwrite"
    """It updates that document, whatever its text."""
    ADD = "add"


class FilePlan(BaseModel):
    name: str
    columns: ColumnChoice
    options: ReadOptions = ReadOptions()
    known_ids: KnownIds | None = None
    """None updates by `halver_id`, and adds by any other id."""
    date_orders: dict[str, DateOrder] = {}
    """By column. They apply only where the dates themselves leave the order open."""


class LabelPlan(BaseModel):
    """What the values in the files' label columns mean."""

    model_config = ConfigDict(extra="forbid")

    question: str | None = Field(
        default=None,
        description="Its key. Default: the one that an export's label column is named after, "
        "or else the first.",
    )
    meanings: dict[str, str] = Field(
        default={},
        description='Values with the name of their class, or "" for no label. Class names and '
        "the usual words for yes and no need no entry.",
    )
    as_classes: bool = Field(
        default=False, description="Make the values the classes of a question without answers."
    )
    yes_value: str | None = Field(
        default=None,
        description="With `as_classes` and two values: the one that is the yes, and is exported "
        "as 1. Default: a usual word for yes, or else the rarer. The summary says which it was.",
    )


class TextChange(BaseModel):
    columns: dict[int, list[str]]
    """The new text columns, by the position at which a stored file starts."""


class ImportPlan(BaseModel):
    files: list[FilePlan]
    labels: LabelPlan = LabelPlan()
    left_out: list[int] = []
    """The numbers of the upload's files that `files` passes over."""
    text_change: TextChange | None = None
    """In place of files."""
    updates_review: str | None = None
    """The key of the screening for which these files are a new search."""


def date_orders(
    given: DateOrder | Mapping[str, DateOrder], columns: Sequence[str]
) -> dict[str, DateOrder]:
    """One order for all of a file's columns, or one for each of some."""
    if isinstance(given, DateOrder):
        return dict.fromkeys(columns, given)
    if unknown := {name.casefold() for name in given} - {name.casefold() for name in columns}:
        raise UserError(f"The file has no column “{min(unknown)}”.")
    return dict(given)
