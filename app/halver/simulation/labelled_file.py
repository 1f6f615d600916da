"""Reads the texts and their known classes from any file that Halver can import."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from halver.errors import UserError
from halver.formats.columns.choice import choose_columns
from halver.formats.columns.text import is_title_only, shown_text
from halver.formats.gathering.gather import open_alone
from halver.formats.labels import yes_or_no
from halver.formats.names import listing, quoted
from halver.formats.table import Cell, Table, cell_text, is_blank
from halver.learning.arrays import Flags


@dataclass(frozen=True)
class LabelledFile:
    texts: list[str]
    labels: list[list[str]]
    """Each document's label: one name, or a list of any length."""
    is_test: Flags | None
    notes: list[str]
    """What was guessed or left out."""

    def truth(self, positive: str | None = None) -> Flags:
        """Whether each document has the class `positive`, by default `positive_classes`."""
        wanted = {name.strip().casefold() for name in self.positive_classes(positive)}
        truth = np.array([not wanted.isdisjoint(_classes(label)) for label in self.labels])
        if positive is not None and not truth.any():
            raise UserError(f"No row has the class {quoted(positive)}; try {self._examples()}.")
        return truth

    def positive_classes(self, positive: str | None = None) -> list[str]:
        """The class named, else the words for yes, else the rarer of two classes."""
        if positive is not None:
            return [positive]
        counts = self._counts
        verdicts = {name: yes_or_no(name) for name in counts}
        yes = [name for name, verdict in verdicts.items() if verdict == "1"]
        if len(counts) < 2:
            raise UserError("The label column needs examples of two classes.")
        if self._is_single and None not in verdicts.values():
            return yes
        if self._is_single and len(counts) == 2:
            others = [name for name, _ in counts.most_common() if verdicts[name] != "0"]
            return yes or others[-1:]
        raise UserError(f"Name the positive class with --positive, such as {self._examples()}.")

    @property
    def has_many_classes(self) -> bool:
        """One class for each document, out of three or more that are not all yes or no."""
        names = self._counts
        return self._is_single and len(names) > 2 and any(yes_or_no(name) is None for name in names)

    def classes(self) -> list[str]:
        """Each document's one class."""
        if not self._is_single:
            raise UserError(
                "A method needs exactly one class in each row. For lists, use --positive."
            )
        return [name for (name,) in self.labels]

    @property
    def _counts(self) -> Counter[str]:
        return Counter(name for label in self.labels for name in label)

    @property
    def _is_single(self) -> bool:
        return all(len(label) == 1 for label in self.labels)

    def _examples(self) -> str:
        return listing([name for name, _ in self._counts.most_common(5)])


def read_labelled(
    path: Path | str,
    label_column: str,
    text_columns: Sequence[str] = (),
    split_column: str | None = None,
    keeps_markup: bool = False,
) -> LabelledFile:
    """Rows whose `split_column` says "test" are for measuring, and the rest are the pool."""
    with open_alone(Path(path)) as table:
        return _labelled(table, label_column, text_columns, split_column, keeps_markup)


def _labelled(
    table: Table,
    label_column: str,
    text_columns: Sequence[str],
    split_column: str | None,
    keeps_markup: bool,
) -> LabelledFile:
    # Naming the split column as the id checks its name, and keeps it from being taken for text.
    columns = choose_columns(table, text_columns, id=split_column, label=label_column)
    if not columns.label:
        raise UserError("Name the column that holds the labels.")
    texts, labels, tests, seen = [], [], [], set()
    left_out: Counter[str] = Counter()
    for row in table.rows():
        text = shown_text(row.cells, columns.text, keeps_markup)
        label = _names(row.cells[columns.label])
        if label is None or is_blank(text):
            left_out["without a label or a text"] += 1
        elif text in seen and not is_title_only(row.cells, columns.text):
            left_out["that repeat an earlier text"] += 1  # Halver asks about copies only once
        else:
            seen.add(text)
            texts.append(text)
            labels.append(label)
            tests.append(cell_text(row.cells.get(columns.id or "")).strip().casefold() == "test")
    if not texts:
        raise UserError("No row has both a text and a label.")
    if split_column and not any(tests):
        raise UserError(f'No row says "test" in the column {quoted(split_column)}.')
    notes = [*table.notes, f"The text is read from {listing(columns.text)}."]
    notes += [f"Rows left out {why}: {count}." for why, count in left_out.items()]
    return LabelledFile(texts, labels, np.array(tests) if split_column else None, notes)


def _names(cell: Cell) -> list[str] | None:
    """An empty list says that no class applies. An empty cell says that nobody has looked."""
    if isinstance(cell, list):
        return [cell_text(item).strip() for item in cell]
    text = cell_text(cell).strip()
    if text.startswith("[") and text.endswith("]"):  # a list that was saved in a CSV cell
        return [name for part in text[1:-1].split(",") if (name := part.strip(" '\""))]
    return None if is_blank(text) else [text]


def _classes(label: list[str]) -> set[str]:
    """A name such as "grain; wheat" counts both whole and in parts."""
    parts = [part for name in label for part in (name, *re.split(r"[;|,]", name))]
    return {part.strip().casefold() for part in parts}
