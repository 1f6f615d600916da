"""Decisions that came from ASReview or Rayyan, in a column that can be taken as the labels."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from halver.formats.labels import yes_or_no
from halver.formats.names import quoted
from halver.formats.references.notes import DECISION_COLUMN, NOTE_TAG
from halver.formats.source import Source
from halver.formats.table import Cell, Table, cell_text
from halver.formats.vocabulary import EXPORT_ID, key

RAYYAN_COLUMN, RAYYAN_REASONS = "rayyan_label", "rayyan_reasons"
DECISION_COLUMNS = {DECISION_COLUMN: "ASReview", RAYYAN_COLUMN: "Rayyan"}

_MARK = "RAYYAN-INCLUSION"
_VOTES = re.compile(rf"{_MARK}: *\{{([^}}]{{0,5000}})\}}")
_VOTE = re.compile(r"""(?:=>|":)\s*["“”\\]*(\w+)""")
_REASONS = re.compile(r"RAYYAN-EXCLUSION-REASONS: *([^|\n]*?)(?:\||</p>|\n|$)")
_UNDECIDED = "undecided"


def with_decisions(table: Table, text: Source | None) -> Table:
    """`text` is the file if it is text, which is searched much sooner than its rows are read."""
    notes = [c for c in table.columns if c == NOTE_TAG or key(c) in ("note", "notes", "annote")]
    if notes and RAYYAN_COLUMN not in table.columns:
        is_possible = text is None or any(_MARK in line for line in text.lines())
        if is_possible and (found := _from_rayyan(table, notes)):
            return found
    # Its older exports have "included", with -1 for a record that nobody has seen.
    is_older = "included" in table.columns and "asreview_ranking" in table.columns
    if is_older and DECISION_COLUMN not in table.columns:
        table = table.with_derived(
            lambda row: {DECISION_COLUMN: yes_or_no(cell_text(row["included"]))}
        )
    if DECISION_COLUMN not in table.columns:
        return table
    if not any(cell_text(row.cells[DECISION_COLUMN]) for row in table.rows()):
        return table
    offer = [] if EXPORT_ID in table.columns else [_offer(DECISION_COLUMN)]
    return replace(table, notes=table.notes + offer, label=DECISION_COLUMN)


def _from_rayyan(table: Table, columns: list[str]) -> Table | None:
    def note_of(cells: Mapping[str, Cell]) -> str:
        return html.unescape("\n".join(cell_text(cells[column]) for column in columns))

    def derive(cells: Mapping[str, Cell]) -> dict[str, Cell]:
        decision, reasons = _decision(note := note_of(cells)), _REASONS.search(note)
        return {
            RAYYAN_COLUMN: "" if decision == _UNDECIDED else decision,
            RAYYAN_REASONS: reasons[1].strip() if reasons else "",
        }

    counts = Counter(_decision(note_of(row.cells)) for row in table.rows())
    if counts.keys() <= {""}:
        return None
    notes = [*table.notes, _offer(RAYYAN_COLUMN)]
    if undecided := counts[_UNDECIDED]:
        notes.append(f"Left open, since its reviewers disagree or said Maybe: {undecided:,}.")
    return replace(table.with_derived(derive), notes=notes, label=RAYYAN_COLUMN)


def _decision(note: str) -> str:
    """What all reviewers said. A file that went through Rayyan twice has two such notes."""
    votes = {yes_or_no(vote) for found in _VOTES.findall(note) for vote in _VOTE.findall(found)}
    if votes in ({"1"}, {"0"}):
        return "Included" if "1" in votes else "Excluded"
    return _UNDECIDED if votes else ""


def _offer(column: str) -> str:
    return (
        f"{DECISION_COLUMNS[column]}'s decisions are in the column {quoted(column)}. "
        "They count as labels if that is the label column."
    )
