"""Reads and writes a folder of labelled corpora. See docs/methods/corpora.md."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags


class Document(NamedTuple):
    id: str
    title: str
    text: str
    labels: list[str]
    split: str
    """`train`, `test` or empty."""


@dataclass(frozen=True)
class Corpus:
    documents: Sequence[Document]

    @property
    def texts(self) -> list[str]:
        return [f"{document.title}\n{document.text}".strip() for document in self.documents]

    @property
    def is_test(self) -> Flags:
        return np.array([document.split == "test" for document in self.documents])

    def truth(self, label: str) -> Flags:
        return np.array([label in document.labels for document in self.documents])

    def commonest_labels(self) -> list[str]:
        counts = Counter(label for document in self.documents for label in document.labels)
        return sorted(counts, key=lambda label: (-counts[label], label))


def load(folder: Path, name: str) -> Corpus:
    path = folder / f"{name}.jsonl.gz"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. docs/methods/corpora.md says where to get it.")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        records = map(json.loads, file)
        return Corpus([Document(*(record[key] for key in Document._fields)) for record in records])


def save(folder: Path, name: str, documents: Iterable[Document]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with gzip.open(folder / f"{name}.jsonl.gz", "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(document._asdict()) + "\n" for document in documents)
