"""Turn a reference's tags into cells: the main fields by name, and every other tag as it is."""

from halver.errors import UserError
from halver.formats.names import unused_name
from halver.formats.references import notes
from halver.formats.references.fields import OWN_KEYWORD, doi_in, year_in
from halver.formats.references.styles import MainFields
from halver.formats.references.tagged import Citation
from halver.formats.table import Cell
from halver.formats.vocabulary import EXPORT_ID


def cells_of(entry: Citation, fields: MainFields) -> dict[str, Cell]:
    """A tag that is repeated has one value to a line."""
    tags = {tag: entry.values(tag) for tag in entry.tags}
    cells: dict[str, Cell] = {name: _take(name, tags, best) for name, best in fields.items()}
    noted = _take_from_notes(tags, entry.line)
    if EXPORT_ID in noted and "KW" in tags:  # the note holds what Halver's keywords say
        tags["KW"] = [keyword for keyword in tags["KW"] if not OWN_KEYWORD.match(keyword)]
    cells |= {tag: "\n".join(values) for tag, values in tags.items() if values}
    for name, value in noted.items():
        cells[unused_name(name, cells, suffix="_2")] = value
    return cells


def _take(name: str, tags: dict[str, list[str]], best_first: tuple[str, ...]) -> str:
    """A main field. Its tag is kept too if it says more, as a whole date does."""
    for tag in best_first:
        whole = ("; " if name == "authors" else "\n").join(tags.get(tag, []))
        if value := {"year": year_in, "doi": doi_in}.get(name, str)(whole):
            if value == whole:
                del tags[tag]
            return value
    return ""


def _take_from_notes(tags: dict[str, list[str]], line: int) -> dict[str, Cell]:
    columns: dict[str, Cell] = {}
    decisions: set[str] = set()
    kept = []
    for note in tags.get(notes.NOTE_TAG, []):
        if (found := notes.columns_in(note, line)) is not None:
            columns |= found
            continue
        decisions |= notes.decisions_in(note)
        if not notes.is_only_decision(note):
            kept.append(note)
    if notes.NOTE_TAG in tags:
        tags[notes.NOTE_TAG] = kept
    if {"1", "0"} <= decisions:
        raise UserError(
            f"Line {line} starts a reference whose notes call it both relevant and irrelevant: "
            "remove one of the two ASReview notes."
        )
    if decisions:
        columns.pop(notes.DECISION_COLUMN, None)
        return {notes.DECISION_COLUMN: max(decisions)} | columns
    return columns
