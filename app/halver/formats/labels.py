"""Read labels that came with a file."""

import re
from typing import Literal

from halver.errors import UserError
from halver.formats.names import quoted
from halver.formats.table import Row, cell_text, is_blank

# The word for yes, then the word for no.
_PAIRS = [
    ("1", "0"),
    ("+1", "0"),
    ("+", "-"),
    ("+", "−"),
    ("+", "–"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("include", "exclude"),
    ("included", "excluded"),
    ("keep", "drop"),
    ("keep", "discard"),
    ("accept", "reject"),
    ("accepted", "rejected"),
    ("eligible", "ineligible"),
    ("relevant", "irrelevant"),
    ("relevant", "not relevant"),
    ("relevant", "non relevant"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("ja", "nein"),
    ("oui", "non"),
    ("sí", "no"),
    ("si", "no"),
    ("да", "нет"),
    ("是", "否"),
    # Spreadsheets save true and false in their own language.
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
]
_YES = {yes for yes, _ in _PAIRS}
_NO = {no for _, no in _PAIRS}


def label_text(row: Row, column: str) -> str | None:
    """The row's label as the file spells it, or None where it has none."""
    value = row.cells.get(column)
    if isinstance(value, dict) and value.keys() == {"choices"}:
        value = value["choices"]
    # Other labelling tools export a list even where there is one label or none.
    while isinstance(value, list):
        if len(value) > 1:
            raise UserError(
                f"Line {row.line} has several labels in the column {quoted(column)}, "
                f"{quoted(cell_text(value))}: keep one for each document."
            )
        value = value[0] if value else None
    text = cell_text(value)
    return None if is_blank(text) else text.strip()


def yes_or_no(text: str) -> Literal["1", "0"] | None:
    """What a usual word for yes or no means, and None for any other text."""
    word = re.sub(r"(?<=[a-z])[\s_-]+(?=[a-z])", " ", text.strip().casefold())
    word = re.sub(r"(?<=^[01])[.,]0+$", "", word)
    # -1 is neither: some tools mean "no" by it, and others "not labelled yet".
    return "1" if word in _YES else "0" if word in _NO else None


def are_opposites(one: str, other: str) -> bool:
    """Whether these are the two words of one usual pair, such as `pos` and `neg`."""
    pair = one.casefold(), other.casefold()
    return pair in _PAIRS or pair[::-1] in _PAIRS
