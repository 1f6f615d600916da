"""What the Documents table draws: its rows, columns, menus and filters in words."""

import hashlib
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select

from halver.annotation import batch_labels
from halver.documents.sources import text_columns_of
from halver.errors import UserError
from halver.formats.references.fields import holds_references
from halver.formats.table import cell_text
from halver.results.table import listing
from halver.results.table.columns import TableColumns
from halver.results.table.listing import Listing
from halver.results.table.names import OF_CLASSES
from halver.store import documents, filters
from halver.store.answers import Vote
from halver.store.columns.column import cell_in
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question
from halver.web.pages.annotation.table_address import TableAddress

ROWS = 50
_FIRST_COLUMNS, _SHORT_CELL, _MOST_COLUMNS = 2, 30, 12
_TITLES = {
    "": "Label",
    "_predicted": "Model",
    "_score": "Score",
    "_final": "Label or verdict",
    "_disagrees": "The model disagrees",
    "_instead": "Model instead",
    "_reason": "Reason",
    "_note": "Note",
    "_people": "Answered by",
    "_state": "State",
    "_batch": "Batch",
    "_mine": "My answer",
    "_recent": "My answer’s number",
}
_SPECIAL_VALUES = {"_mine": {"skip": "skipped"}, "_disagrees": {"1": "yes", "0": "no"}}


class TableRow(NamedTuple):
    document: Document
    results: dict[str, Any]
    """Of this question, by what follows its key. A class is given by its value."""
    cells: list[str]


class TableView:
    def __init__(self, columns: TableColumns, question: Question, address: TableAddress) -> None:
        self.columns, self.question, self.address = columns, question, address

    def found(self) -> Listing:
        among = listing.of_question(self.columns, self.question, self.address)
        return listing.find(self.columns, self.address, among)

    def count_removed(self) -> int:
        """Of an audit's documents. Its matrix still counts them, and the table cannot list them."""
        columns = self.columns
        gone = documents.removed(columns.session, columns.project)
        if self.address.audit is None or not len(gone):
            return 0
        among = listing.of_question(columns, self.question, self.address)
        return 0 if among is None else int(among[gone].sum())

    @property
    def shows_doubts(self) -> bool:
        """Whether the rows are those that the model disagrees with."""
        return f"{self.question.key}_disagrees=1" in self.address.where

    def rows(self, positions: list[int], beside: list[str]) -> list[TableRow]:
        columns, question = self.columns, self.question
        if not positions:
            return []
        endings = ["_mine", "_note"]
        endings += ["", "_state", "_predicted", "_score"] if columns.is_lead else []
        endings += ["_instead"] if self.shows_doubts else []
        value_of = {question.classes.exported(value): value for value, _ in question.classes}
        uploaded = documents.uploaded(columns.session, columns.project, sorted(positions))
        cells = {position: row for position, _, row in uploaded}

        def result(position: int, ending: str) -> Any:
            cell = columns.of(question, ending).at(position)
            return value_of.get(cell, cell) if ending in OF_CLASSES else cell

        def text(position: int, name: str) -> str:
            if name in columns.uploaded:
                return cell_text(cell_in(cells[position], columns.uploaded[name]))
            cell = columns[name].at(position)
            if isinstance(cell, float):
                return "" if np.isnan(cell) else f"{cell:.4g}"
            return ", ".join(cell) if isinstance(cell, list) else self._in_words(name, cell)

        return [
            TableRow(
                each,
                {ending: result(each.position, ending) for ending in endings},
                [text(each.position, name) for name in beside],
            )
            for each in documents.at_positions(columns.session, columns.project, positions)
        ]

    def beside(self) -> list[str]:
        """The chosen columns, and those that the rows are filtered or sorted by."""
        address, columns = self.address, self.columns
        used = [each["column"] for each in columns.parsed(address.where)]
        used += [listing.sorting(columns, address.sort)[0]] if address.sort else []
        chosen, choices = (
            self._usual_columns() if address.show is None else address.show,
            self.choices(),
        )
        return list(dict.fromkeys(n for n in [*chosen, *used] if n in choices))[-_MOST_COLUMNS:]

    def choices(self) -> list[str]:
        """The columns that the table does not always draw."""
        drawn = (
            ["", "_predicted", "_score", "_state", "_disagrees", "_instead"]
            if self.columns.is_lead
            else ["_mine"]
        )
        always = {self.question.key + ending for ending in [*drawn, "_recent"]}
        return [name for name in self.columns.names if name not in always]

    def title(self, name: str) -> str:
        question, ending = self.columns.results.get(name, (None, ""))
        if question is None:
            return name
        return _TITLES[ending] + ("" if question.id == self.question.id else f" ({question.key})")

    def described(self, written: str) -> str:
        with suppress(UserError):
            [condition] = self.columns.parsed([written])
            name, test, value = condition.values()
            if not value and test in ("=", "!="):
                return f"{self.title(name)}: {'none' if test == '=' else 'any'}"
            joint = ":" if test == "=" else f" {filters.TESTS[test]}"
            return f"{self.title(name)}{joint} {self._in_words(name, value)}"
        return written

    def class_name(self, written: str) -> str:
        """An audit's cell may name a class that has since been merged or removed."""
        classes = self.question.classes
        is_value = written in classes.names or written in classes.former
        return classes.names[written] if is_value else written

    def people(self) -> list[str]:
        """Those who have answered this question."""
        has_voted = select(Vote).filter_by(question_id=self.question.id, user_id=User.id).exists()
        names = select(User.name).where(has_voted).order_by(User.folded_name)
        return list(self.columns.session.scalars(names))

    def _in_words(self, name: str, cell: str) -> str:
        question, ending = self.columns.results.get(name, (None, ""))
        if question and question.classes.are_two and ending in OF_CLASSES:
            cell = question.classes.names.get(cell, cell)
        return _SPECIAL_VALUES.get(ending, {}).get(cell, cell)

    def _usual_columns(self) -> list[str]:
        """The first with short cells that say more than the text and the id do."""
        columns, project = self.columns, self.columns.project
        if not project.document_count:
            return []
        first = documents.uploaded(columns.session, project, range(min(20, project.document_count)))
        hints = (question.hint_column for question in columns.questions)
        left_out = {*chain(*text_columns_of(columns.session, project)), *hints}
        if holds_references(project.columns):  # their own columns say little, or break a blinding
            left_out |= {*project.columns} - {*project.shown_columns}

        def is_telling(column: str) -> bool:
            texts = [cell_text(cell_in(cells, column)) for *_, cells in first]
            is_id = texts == [halver_id for _, halver_id, _ in first]
            return 0 < max(map(len, texts)) <= _SHORT_CELL and not is_id

        names = [
            name
            for name, column in columns.uploaded.items()
            if column in (project.shown_columns or project.columns)
            and column not in left_out
            and is_telling(column)
        ]
        return names[:_FIRST_COLUMNS]


def digest(found: Listing) -> str:
    """Of the rows that "select all" means. Empty where they are too many to label at once."""
    if len(found.rows) > batch_labels.MOST_AT_ONCE:
        return ""
    return hashlib.sha256(np.sort(found.rows).tobytes()).hexdigest()[:16]
