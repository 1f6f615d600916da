"""Which columns hold a document's text, id and label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from halver.errors import UserError
from halver.formats.guessing import guess_id, guess_text, is_title
from halver.formats.names import listing, quoted
from halver.formats.table import Cell, Table, cell_text, is_blank, storable
from halver.formats.vocabulary import (
    ABSTRACTS,
    BODIES,
    EXPORT_ID,
    IDS,
    is_known,
    key,
    says_no_abstract,
    words,
)
from halver.markup import without_markup

_SAMPLE_ROWS = 200
_SAMPLE_CHARS = 2_000
# A word before a space, or one character of a script that has no spaces.
_WORD = re.compile(r"[^\W\d] |[\u0e00-\u0eff\u3040-\u9fff]")
_WORDS_OF_PROSE = 3
_SPEAKERS = ("role", "speaker", "from")
_MISSING = re.compile(
    r"\W*(n\W?a|nan|null|none|nil|0|missing|empty|unknown|k\W*a|无|無|なし"
    r"|(not |non |no |un)(available|applicable|provided|given|disponible))?\W*",
    re.IGNORECASE,
)
# A text this short that speaks of an abstract only says that there is none.
_LONGEST_PLACEHOLDER = 120
_SPEAKS_OF_ABSTRACT = re.compile("|".join(ABSTRACTS - {"ab"}), re.IGNORECASE)


@dataclass(frozen=True)
class ColumnChoice:
    text: list[str]
    id: str | None
    label: str | None = None


def choose_columns(
    table: Table,
    text: Sequence[str] = (),
    id: str | None = None,
    label: str | None = None,
    needs_text: bool = True,
) -> ColumnChoice:
    """Resolve the names given, and guess the text and id columns where none is."""
    text_columns = list(dict.fromkeys(_resolve(name, table) for name in text))
    id_column = _resolve(id, table) if id else None
    label_column = _resolve(label, table) if label else None
    if label_column and label_column in text_columns:
        raise UserError(f"The column {quoted(label_column)} cannot be both the text and the label.")

    sample = _sample(table, without={*text_columns, id_column, label_column})
    id_column = id_column or guess_id(sample)
    # Or a text's copy in HTML would be the longer one.
    candidates = {
        column: list(map(without_markup, sample[column]))
        for column in _uploaded(table)
        if column in sample and column != id_column
    }
    text_columns = (
        text_columns or [c for c in table.text if c in candidates] or guess_text(candidates)
    )
    if needs_text and not text_columns:
        raise UserError(
            f"No column seems to hold the text: name it from among {listing(table.columns)}."
        )
    return ColumnChoice(text_columns, id_column, label_column)


def holds_prose(table: Table) -> bool:
    """Whether a column is named as texts are, or has several words to a cell."""
    sample = _sample(table, without=set())
    return any(
        (is_known(column) and key(column) not in IDS)
        or any(len(_WORD.findall(value)) >= _WORDS_OF_PROSE for value in values)
        for column, values in sample.items()
    )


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


def _resolve(name: str, table: Table) -> str:
    for spelling in (name, name.strip()):
        if spelling in table.columns:
            return spelling
    alike = [column for column in table.columns if column.casefold() == name.strip().casefold()]
    if len(alike) > 1:
        raise UserError(f"{quoted(name)} could be any of the columns {listing(alike)}.")
    if not alike:
        raise UserError(
            f"The file has no column {quoted(name)}: its columns are {listing(table.columns)}."
        )
    return alike[0]


def _sample(table: Table, without: set[str | None]) -> dict[str, list[str]]:
    sample: dict[str, list[str]] = {c: [] for c in table.columns if c not in without}
    for row in islice(table.rows(), _SAMPLE_ROWS):
        for column, values in sample.items():
            values.append(cell_text(row.cells[column])[:_SAMPLE_CHARS].strip())
    return sample


def _uploaded(table: Table) -> list[str]:
    """In an export, what follows the id is Halver's answers and scores."""
    if EXPORT_ID in table.columns[1:]:
        return table.columns[: table.columns.index(EXPORT_ID)]
    return table.columns
