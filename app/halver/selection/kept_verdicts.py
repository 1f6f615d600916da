"""Keeps earlier models' verdicts beside the features, since a fit to many labels takes seconds.

Without them, the overview would wait for several such fits after every restart.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from halver.learning.arrays import Rows
from halver.selection import array_files
from halver.selection.array_files import LostFileError
from halver.selection.changes import VerdictsOf
from halver.selection.feature_cache import Representation

FEWEST_LABELS = 500
MOST_FILES = 500


class KeptVerdicts:
    def __init__(self, parts: Representation | None, compared: Rows, settings: object) -> None:
        """`settings` is whatever else the verdicts depend on, beside the labels."""
        self._folder = parts.folder / "verdicts" if parts else None
        self._setting = version("halver"), parts and parts.embedding_model, settings
        self._compared = compared

    def around(self, verdicts_of: VerdictsOf) -> VerdictsOf:
        def kept_or_made(labels: Mapping[int, str]) -> Rows | None:
            if self._folder is None or len(labels) < FEWEST_LABELS:
                return verdicts_of(labels)
            key = hashlib.sha256(ascii([self._setting, labels]).encode() + self._compared.tobytes())
            if (path := self._folder / f"{key.hexdigest()}.npz").exists():
                with suppress(LostFileError):
                    return array_files.load(path, ["verdicts"])["verdicts"].astype(np.intp)
            if (verdicts := verdicts_of(labels)) is not None:
                with suppress(OSError):  # such as a full disk, which then only costs time
                    _keep(path, verdicts)
            return verdicts

        return kept_or_made


def _keep(path: Path, verdicts: Rows) -> None:
    path.parent.mkdir(exist_ok=True)
    array_files.save(path, {"verdicts": verdicts.astype(np.int16)})
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_FILES]:
        old.unlink(missing_ok=True)
