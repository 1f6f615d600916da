"""RIS has no tags for labels, so ASReview and Halver both keep theirs in notes."""

import html
import re
from collections.abc import Mapping

from halver.formats.json_files.decoding import DECODER, plain_errors
from halver.formats.json_files.writer import json_line
from halver.formats.table import Cell

NOTE_TAG = "N1"
DECISION_COLUMN = "asreview_label"
DECISION_NOTES = {"1": "ASReview_relevant", "0": "ASReview_irrelevant"}

_DECISION = re.compile(r"ASReview_(relevant|irrelevant|not_seen)")
_VALUES = {"relevant": "1", "irrelevant": "0", "not_seen": ""}
_COLUMNS = "Halver columns: "
# Zotero wraps each note in a paragraph.
_PARAGRAPH = re.compile(r"<p>(.*)</p>", re.DOTALL)


def decisions_in(note: str) -> set[str]:
    """1 for relevant, 0 for irrelevant, and an empty string for not seen."""
    return {_VALUES[word] for word in _DECISION.findall(note)}


def is_only_decision(note: str) -> bool:
    return bool(_DECISION.fullmatch(_unwrapped(note)))


def columns_note(cells: Mapping[str, Cell]) -> str:
    """One line, in which nothing can pass for HTML or for a decision."""
    line = json_line(dict(cells))
    return _COLUMNS + re.sub(r"[<>&\ufeff]|(?<=ASReview)_", lambda c: f"\\u{ord(c[0]):04x}", line)


def columns_in(note: str, line: int) -> dict[str, Cell] | None:
    """Undo `columns_note`. None for any other note."""
    if not note.removeprefix("<p>").startswith(_COLUMNS + "{"):
        return None
    try:
        with plain_errors(line):
            cells: dict[str, Cell] = DECODER.decode(_unwrapped(note).removeprefix(_COLUMNS))
    except ValueError:
        return None
    return cells


def harmless(note: str) -> str:
    """A user's note, changed just enough that it is not read as a decision or as columns."""
    return _DECISION.sub(r"ASReview \1", note).replace(_COLUMNS, "Halver columns - ")


def _unwrapped(note: str) -> str:
    found = _PARAGRAPH.fullmatch(note)
    return html.unescape(found[1]) if found else note
