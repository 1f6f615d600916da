"""The first reading of the files. It finds every fault and repeated id before a row is stored."""

import hashlib
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice
from halver.formats.columns.text import is_title_only
from halver.formats.names import unused_name
from halver.formats.table import Cell, Row, cell_text
from halver.importing.label_values import FoundValues
from halver.importing.opened import OpenedFile, naming
from halver.store.documents import Document
from halver.store.projects import Project

LONGEST_ID = 255
_MADE_ID = "halver-"
_NO_HASH = bytes(16)
# A control character, half of a surrogate pair, or a step "." or ".." of a path.
_UNFIT_FOR_ADDRESS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]|(?<![^/])\.\.?(?![^/])")


@dataclass
class FirstPass:
    first_position: int
    sizes: list[int] = field(default_factory=list)
    """The number of new rows in each file."""
    keeps_id: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, dtype=bool))
    """For each new row."""
    taken_ids: set[str] = field(default_factory=set)
    """Ids in use that look like the ones Halver makes."""
    labels: list[str | None] = field(default_factory=list)
    """For each new row, as its file spells it."""
    known_labels: dict[int, str | None] = field(default_factory=dict)
    """The same for the rows that update a document, by its position."""
    label_values: FoundValues = field(default_factory=FoundValues)
    blanks: int = 0
    lost_ids: int = 0

    @property
    def size(self) -> int:
        return sum(self.sizes)

    def made_id(self, position: int) -> str:
        return unused_name(f"{_MADE_ID}{position + 1}", self.taken_ids, suffix="b")


def fingerprint(cells: Mapping[str, Cell], text: str, text_columns: Sequence[str]) -> bytes | None:
    return _hash(text) if text and not is_title_only(cells, text_columns) else None


def is_usable_id(given: str) -> bool:
    """Whether a web address can carry it."""
    return bool(given.strip() and len(given) <= LONGEST_ID and not _UNFIT_FOR_ADDRESS.search(given))


def own_id(row: Row, choice: ColumnChoice) -> str | None:
    given = cell_text(row.cells.get(choice.id)) if choice.id else ""
    return given if is_usable_id(given) else None


def first_pass(
    read: Callable[[], Session], project: Project, files: Sequence[OpenedFile]
) -> FirstPass:
    found = FirstPass(first := project.document_count)
    ids = bytearray()  # packed hashes, since a million Python strings would outweigh the file

    def note(halver_id: str | None) -> None:
        ids.extend(_hash(halver_id) if halver_id else _NO_HASH)
        if halver_id and halver_id.startswith(_MADE_ID):
            found.taken_ids.add(halver_id)

    stored = select(Document.halver_id).filter_by(project_id=project.id)
    stored = stored.where(Document.position < first).execution_options(yield_per=10_000)
    with read() as session:
        for halver_id in session.scalars(stored):
            note(halver_id)
    for file in files:
        with naming(file.plan.name, len(files)):
            _read(file, found, note)

    found.keeps_id = _are_unique(ids)[first:]
    has_ids = np.repeat([file.plan.columns.id is not None for file in files], found.sizes)
    found.lost_ids = int((has_ids & ~found.keeps_id).sum())
    return found


def _read(file: OpenedFile, found: FirstPass, note_id: Callable[[str | None], None]) -> None:
    choice, size, blanks = file.plan.columns, 0, 0
    for index, row in enumerate(file.table.rows()):
        label = choice.label and found.label_values.read(row, choice.label, file.plan.name)
        label = sys.intern(label) if label else None
        if known := file.known.get(index):
            if known.position in found.known_labels:
                raise UserError(
                    f"Line {row.line} has the same id as an earlier row. Remove one of the two, "
                    "or empty this one's id to add it as a new document."
                )
            found.known_labels[known.position] = label
        elif not choice.text:
            raise UserError(f"Line {row.line} has no text, and no id that the project has.")
        elif file.adds_rows:
            size += 1
            blanks += not file.text_of(row)
            note_id(own_id(row, choice))
            found.labels.append(label)
    if blanks == size and not file.known:
        raise UserError(f"No row has any text in {' or '.join(f'“{c}”' for c in choice.text)}.")
    found.sizes.append(size)
    found.blanks += blanks


def _hash(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _are_unique(packed: bytearray) -> NDArray[np.bool_]:
    hashes = np.frombuffer(packed, dtype="S16")
    _, group, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    is_unique: NDArray[np.bool_] = (counts[group] == 1) & (hashes != b"")
    return is_unique
