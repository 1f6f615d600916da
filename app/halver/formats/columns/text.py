"""The text that a row's cells make."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from halver.formats.columns.guessing import is_title
from halver.formats.table import Cell, cell_text, is_blank, storable
from halver.formats.vocabulary import (
    ABSTRACTS,
    BODIES,
    key,
    says_no_abstract,
    words,
)
from halver.markup import without_markup

_SPEAKERS = ("role", "speaker", "from")
_MISSING = re.compile(
    r"\W*(n\W?a|nan|null|none|nil|0|missing|empty|unknown|k\W*a|无|無|なし"
    r"|(not |non |no |un)(available|applicable|provided|given|disponible))?\W*",
    re.IGNORECASE,
)
# A text this short that speaks of an abstract only says that there is none.
_LONGEST_PLACEHOLDER = 120
_SPEAKS_OF_ABSTRACT = re.compile("|".join(ABSTRACTS - {"ab"}), re.IGNORECASE)


def shown_text(
    cells: Mapping[str, Cell], text_columns: Sequence[str], keeps_markup: bool = False
) -> str:
    """What an annotator reads, and what is searched and learnt from."""
    if keeps_markup:
        texts = [cell_text(cells.get(column)) for column in text_columns]
    else:
        texts = [without_markup(readable(cells.get(column))) for column in text_columns]
        if len(texts) > 1 and says_no_abstract(texts[-1]) and key(text_columns[-1]) in ABSTRACTS:
            texts.pop()
    return storable("\n\n".join(text for text in texts if not is_blank(text)))


def readable(value: Cell) -> str:
    """A list of words, paragraphs or a chat's turns as running text. Any other is left as JSON."""
    if not isinstance(value, list):
        return cell_text(value)
    parts = [item if isinstance(item, str) else _turn(item) for item in value]
    if None in parts:
        return cell_text(value)
    texts = [part for part in parts if part]
    return ("\n\n" if any(" " in text for text in texts) else " ").join(texts)


def _turn(item: Cell) -> str | None:
    said = (
        {key(n): v for n, v in item.items() if isinstance(v, str)} if isinstance(item, dict) else {}
    )
    speaker = next((f"{said[name]}: " for name in _SPEAKERS if name in said), "")
    texts = (text for name, text in said.items() if name in BODIES or (speaker and name == "value"))
    return next((speaker + text for text in texts), None)


def is_title_only(cells: Mapping[str, Cell], text_columns: Sequence[str]) -> bool:
    """Two references called "Editorial" are not copies, though they show the same text.

    A placeholder for the abstract counts as no abstract. On its own, "none" is a survey answer.
    """
    bodies = _bodies_of_reference(tuple(text_columns))
    if bodies is None or not all(_is_placeholder(cell_text(cells.get(c))) for c in bodies):
        return False
    return bool(shown_text(cells, text_columns))


@lru_cache(maxsize=32)
def _bodies_of_reference(columns: tuple[str, ...]) -> list[str] | None:
    """The columns that are no title. None if there is neither a title nor an abstract."""
    is_reference = any(is_title(column) or ABSTRACTS & {*words(column)} for column in columns)
    return [column for column in columns if not is_title(column)] if is_reference else None


def _is_placeholder(text: str) -> bool:
    is_short = len(text.strip()) <= _LONGEST_PLACEHOLDER
    return is_short and bool(_MISSING.fullmatch(text.strip()) or _SPEAKS_OF_ABSTRACT.search(text))
