"""Validates an archive's audits. A bad one would break its pages, or never finish."""

import io
import zipfile
from dataclasses import dataclass

import numpy as np

from halver.archives.values import Row, require
from halver.results.audits.findings import Findings
from halver.results.audits.snapshot import Snapshot
from halver.results.targets import TargetSettings
from halver.store.classes import YES, Classes


@dataclass
class _Sample:
    classes: Classes
    undrawn: set[int]
    missing: int


class AuditValidator:
    """Sees the audits, then their draws. Raises `ValueError`."""

    def __init__(self, document_count: int) -> None:
        self._size = document_count
        self._samples: dict[int, _Sample] = {}
        self._numbers: set[tuple[int, int]] = set()
        self._open: set[int] = set()

    def audit(self, row: Row, classes: Classes) -> None:
        question, number = row["question_id"], row["number"]
        is_new = row["id"] not in self._samples and (question, number) not in self._numbers
        require(number > 0 and is_new, "its number is not its own")
        require(0 < row["document_count"] <= self._size, "it covers unknown documents")
        require(min([row["labels_used"], *row["known"].values()]) >= 0, "a count is negative")
        require(sum(row["known"].values()) <= self._size, "it knows too many labels")
        TargetSettings(threshold=row["threshold"])
        if row["finished_at"] is None:
            require(question not in self._open, "another audit is open too")
            self._open.add(question)
        else:
            found = Findings.model_validate(row["findings"])
            require(row["threshold"] is None or YES in found.by_value, "it lacks its figures")
        drawable = _snapshot(row, classes).unlabelled
        require(0 < row["size"] <= row["unlabelled"] == len(drawable), "its size is wrong")
        self._numbers.add((question, number))
        self._samples[row["id"]] = _Sample(classes, set(drawable.tolist()), row["size"])

    def draw(self, row: Row) -> None:
        require(row["audit_id"] in self._samples, "its audit is missing")
        sample = self._samples[row["audit_id"]]
        require(row["position"] in sample.undrawn, "its document could not have been drawn")
        require(
            row["value"] in (None, *sample.classes.names, *sample.classes.former),
            "there is no such class",
        )
        sample.undrawn.remove(row["position"])
        sample.missing -= 1

    def are_whole(self) -> bool:
        return not any(sample.missing for sample in self._samples.values())


def _snapshot(row: Row, classes: Classes) -> Snapshot:
    size = row["document_count"]
    with zipfile.ZipFile(io.BytesIO(row["snapshot"])) as arrays:
        unpacked = sum(array.file_size for array in arrays.infolist())
    require(unpacked < 100 * (size + 100), "its snapshot is too large")
    try:
        snapshot = Snapshot.from_bytes(row["snapshot"])
    except (TypeError, MemoryError):  # other arrays, or one that claims a size it lacks
        raise ValueError("its snapshot cannot be read") from None

    rows, fault = snapshot.unlabelled, "its snapshot does not fit it"
    for array, kind, length in [
        (snapshot.codes, "i", size),
        (snapshot.scores, "f", size),
        (snapshot.covered, "b", size),
        (rows, "i", row["unlabelled"]),
        (snapshot.strata, "i", row["unlabelled"]),
    ]:
        require(np.shape(array) == (length,) and array.dtype.kind == kind, fault)
    require(np.array_equal(rows, np.intersect1d(rows, np.arange(size))), fault)
    require(bool(np.isin(snapshot.strata, np.arange(size)).all()), fault)
    codes = [int(value) for value in (*classes.names, *classes.former)]
    if row["labels_used"]:  # without a model, they may name a class that has left no trace
        require(bool(np.isin(snapshot.codes[snapshot.covered], codes).all()), fault)
    require(bool(np.isfinite(snapshot.scores[rows]).all()), fault)
    return snapshot
