"""Reads another tool's labels or scores from a column, in the spellings that tools use."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from sqlalchemy.orm import Session

from halver.formats.labels import yes_or_no
from halver.formats.table import Cell, cell_text
from halver.learning.arrays import Floats
from halver.learning.hints import HintTable
from halver.store.classes import NO, YES, Classes
from halver.store.columns.column import ColumnValues
from halver.store.columns.values import values_of
from halver.store.projects import Project

MOST_READ = 50_000
"""Past this many filled cells, a sample of the column says as much as all of it."""

_LONGEST = 5000
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d{1,2})?) ?(%?)", re.IGNORECASE)
_WRAPPING = re.compile(r"^(__label__|label_|(label|answer|class|category)\W*:)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;:.!(\n，。]| [-–—] ")
_LABEL_KEYS = "label", "answer", "class", "category", "prediction", "choices", "score"

Shares = dict[str, float]
"""By class value. Of two classes, only the yes has one."""


def read(session: Session, project: Project, column: str, classes: Classes) -> HintTable:
    """Cells that name no class, such as "unsure", are no hints."""
    cells = _sampled(values_of(session, project, column))
    found = meanings(Counter(text for text in cells.values() if text), classes)
    hinted = {row: found[text] for row, text in sorted(cells.items()) if found.get(text)}
    known = [YES] if classes.are_two else list(classes.names)
    values = np.zeros((len(hinted), len(known)))
    for line, shares in zip(values, hinted.values(), strict=True):
        line[[known.index(value) for value in shares]] = list(shares.values())
    rows = np.fromiter(hinted, np.intp, len(hinted))
    return HintTable(rows, [int(value) for value in known], _without_outliers(values))


def _sampled(column: ColumnValues) -> dict[int, str]:
    """By position: up to `MOST_READ` filled cells, and as many empty ones."""
    rows = np.random.default_rng(0).permutation(len(column.codes))
    is_filled = column.is_filled[column.codes[rows]]
    is_read = np.cumsum(is_filled) - is_filled < MOST_READ
    rows = rows[is_read & (is_filled | (np.cumsum(~is_filled) <= MOST_READ))]
    cells = (column.cells[code] for code in column.codes[rows].tolist())
    return {row: text_of(c) for row, c in zip(rows.tolist(), cells, strict=True)}


def meanings(counts: Counter[str], classes: Classes) -> dict[str, Shares]:
    """What a column's texts say, given how many filled cells hold each."""
    names = {_plain(name): value for name, value in classes.known_names.items()}
    if classes.are_two:
        names = _usual_names(classes) | names
    found = {text: _shares(text, names, classes.are_two) for text in counts}
    return _as_a_whole(found, counts) if classes.are_two else found


def text_of(cell: Cell) -> str:
    return cell_text(cell).strip()[:_LONGEST]


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").replace("-", " ").split()).strip("\"'`*.!“” ")


def _usual_names(classes: Classes) -> dict[str, str]:
    """What words for yes and no mean. The classes may be "Exclude" and then "Include"."""
    is_turned = [yes_or_no(name) for _, name in classes] == [NO, YES]
    return {"_1": NO, "_0": YES} if is_turned else {"_1": YES, "_0": NO}  # no plain name has a _


def _shares(cell: object, names: Mapping[str, str], are_two: bool) -> Shares:
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):  # Python writes lists with single quotes
            cell = json.loads(cell if '"' in cell else cell.replace("'", '"'))
    if isinstance(cell, list):
        if are_two or any(isinstance(each, dict) for each in cell):  # the best comes first
            cell = cell[:1]
        return {v: s for each in cell for v, s in _shares(each, names, are_two).items()}
    if isinstance(cell, dict):
        fields = {key.casefold(): value for key, value in cell.items()}
        if key := next((key for key in _LABEL_KEYS if key in fields), None):
            return _shares(fields[key], names, are_two)
        scored = {_class_of(key, names): _number(str(value)) for key, value in cell.items()}
        found = {v: share for v, share in scored.items() if v and share is not None}
        return {v: share for v, share in found.items() if v == YES or not are_two}
    text = _WRAPPING.sub("", str(cell)).strip()
    if are_two and (number := _number(text)) is not None:
        return {YES: number}
    # An LLM may go on to give its reasons.
    value = _class_of(text, names) or _class_of(_CLAUSE_END.split(text)[0], names)
    return {} if value is None else {YES: float(value == YES)} if are_two else {value: 1.0}


def _class_of(text: str, names: Mapping[str, str]) -> str | None:
    sense = yes_or_no(text) or yes_or_no(_plain(text))
    return names.get(_plain(text)) or names.get(f"_{sense}")


def _number(text: str) -> float | None:
    match = _NUMBER.fullmatch(text.replace("−", "-")) if len(text) < 40 else None
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None


def _as_a_whole(meanings: dict[str, Shares], counts: Counter[str]) -> dict[str, Shares]:
    """What only the whole of a column for two classes shows."""
    sizes: Counter[str] = Counter()
    for text, count in counts.items():
        sizes[_plain(text)] += count
        if len(sizes) > 2:  # enough to know, in a column of a million scores
            break
    if len(sizes) == 1:  # a rule marks its matches, and leaves the other rows empty
        marked = float(all(each != {YES: 0} for each in meanings.values()))
        return {text: {YES: marked} for text in meanings} | {"": {YES: 1 - marked}}
    if len(sizes) == 2:
        known = {_plain(text): shares[YES] for text, shares in meanings.items() if shares}
        if len(known) < 2:
            # As with "spam" and "ham", the rarer is taken for the yes. Answers can overrule that.
            one, share = next(iter(known.items()), (sizes.most_common()[1][0], 1))
            return {text: {YES: float((_plain(text) == one) == (share > 0))} for text in meanings}
    if {each[YES] for each in meanings.values() if each} == {-1, 0, 1}:  # −1 is "not labelled"
        return {text: shares for text, shares in meanings.items() if shares != {YES: -1}}
    return meanings


def _without_outliers(values: Floats) -> Floats:
    """A few huge scores would drown the others."""
    distinct = np.unique(values)
    return np.clip(values, *np.quantile(distinct, [0.002, 0.998])) if len(distinct) > 20 else values
