"""Find the rows that survey tools put between the header and the answers."""

import re
from collections.abc import Sequence

from halver.formats.grid.layout import Record
from halver.formats.names import tidy_name
from halver.formats.vocabulary import EXPORT_ID, key

# Qualtrics writes each question's wording under its name, and in a CSV its inner id under that.
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
# What a survey tool fills in for every response, by their keys.
_COMMON_STAMPS = {"startdate", "enddate"}  # other tables have these too
_STAMPS = _COMMON_STAMPS | {"recordeddate", "responseid", "respondentid", "collectorid"}
# SurveyMonkey's words for the kind of a question.
_KINDS = {"Response", "Open-Ended Response"}


def find_subheaders(header: Record, below: Sequence[Record]) -> list[Record]:
    """The first of the records below the header, as far as they only describe the columns."""
    if EXPORT_ID in map(tidy_name, header.cells):
        return []
    for count, record in enumerate(below[:2], 1):
        filled = [cell for cell in record.cells if cell.strip()]
        if all(map(_IMPORT_ID.match, filled)):
            return list(below[:count])
    if len(below) > 1 and (_names_stamps(header, below[0]) or _describes(header, *below[:2])):
        return [below[0]]
    return []


def _names_stamps(header: Record, record: Record) -> bool:
    """Older Qualtrics files call their own columns V1 to V10, and say below what they hold."""
    columns = zip(header.cells, record.cells, strict=False)
    named = {key(cell) for name, cell in columns if re.fullmatch(r"V\d+", tidy_name(name))}
    return bool(named & (_STAMPS - _COMMON_STAMPS)) or named >= _COMMON_STAMPS


def _describes(header: Record, record: Record, answer: Record) -> bool:
    """Whether the record has no figure where the tool has stamped one on the answer below it."""
    columns = zip(header.cells, record.cells, answer.cells, strict=False)
    by_key = {key(tidy_name(name)): (cell, value) for name, cell, value in columns}
    stamps = [by_key[name] for name in _STAMPS & by_key.keys()]
    if len(stamps) < 2 or by_key.keys() & _STAMPS <= _COMMON_STAMPS:
        return False
    if any(_has_digit(cell) or not value for cell, value in stamps):
        return False
    words = {cell.strip() for cell, _ in stamps}
    if words == {""}:
        return not _KINDS.isdisjoint(record.cells)
    # A row of data that lacks its stamps says the same, such as "unknown", in each.
    is_wording = len(words - {""}) == len(stamps)
    return is_wording and any(_has_digit(value) for _, value in stamps)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
