"""Files to upload, each with the answers that its corpus's own labels give."""

import csv
import random
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from benchmarks import corpora

TEXT_COLUMN = "abstract"  # a name that ASReview reads too
_CHRISTMAS_TREE = "emoji-17"
_SOURCES = "web", "phone", "email", "branch"
_TICKET_PARTS = (
    ("please help with my", "please check the", "question about a", "worried about my"),
    ("stolen", "lost", "late", "declined", "new", "frozen", "expired", "pending", "wrong", "old"),
    ("card", "wallet", "transfer", "payment", "refund", "account", "statement", "deposit"),
)


@dataclass(frozen=True)
class Dataset:
    file: Path
    answers: list[str]
    """By row. A document's id is its row's number."""
    classes: list[str] | None = None
    """None for yes or no."""

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def starting_rows(self) -> tuple[int, int]:
        """The first two rows whose answers differ."""
        return 0, next(row for row, each in enumerate(self.answers) if each != self.answers[0])


class Datasets:
    """Texts are distinct, since copies share a label and would upset the count of stale picks."""

    def __init__(self, corpora_folder: Path, scratch: Path) -> None:
        self._corpora = corpora_folder
        self._scratch = scratch
        self._pairs: dict[int, Dataset] = {}

    def tweet_pairs(self, size: int) -> Dataset:
        """Two tweets a document, which gives the same kind of text at every size."""
        if size not in self._pairs:
            corpus = corpora.load(self._corpora, "tweets-emoji")
            tweets = [" ".join(text.split()) for text in corpus.texts]
            is_yes = corpus.truth(_CHRISTMAS_TREE).tolist()
            rng = random.Random(0)
            answers: dict[str, str] = {}
            while len(answers) < size:
                a, b = rng.randrange(len(tweets)), rng.randrange(len(tweets))
                answers[f"{tweets[a]} {tweets[b]}"] = "1" if is_yes[a] or is_yes[b] else "0"
            self._pairs[size] = self._written("tweets", answers)
        return self._pairs[size]

    def tickets(self, size: int) -> Dataset:
        """Made-up lines of about ten words, with a source, a day and an amount. Thefts match."""
        rng, path = random.Random(0), self._scratch / f"tickets-{size}.csv"
        rare = ["".join(rng.choices("bcdfgklmnprstaeiou", k=6)) for _ in range(20_000)]
        answers = []
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", TEXT_COLUMN, "source", "day", "amount"])
            for row in range(size):
                start, trouble, thing = map(rng.choice, _TICKET_PARTS)
                text = f"{start} {trouble} {thing} {' '.join(rng.choices(rare, k=4))}"
                day = date(2023, 1, 1) + timedelta(rng.randrange(730))
                writer.writerow([row, text, rng.choice(_SOURCES), day, f"{rng.random() * 1e5:.2f}"])
                answers.append(str(int(trouble in ("stolen", "lost"))))
        return Dataset(path, answers)

    def addition(self, dataset: Dataset, count: int) -> Dataset:
        """Its file has only the new rows, and its answers are those of all rows."""
        path, rows = self._scratch / "addition.csv", range(len(dataset), len(dataset) + count)
        path.write_text(f"id,{TEXT_COLUMN}\n" + "".join(f"{n},late arrival {n}\n" for n in rows))
        return Dataset(path, dataset.answers + ["0"] * count)

    def yes_or_no(self, name: str, size: int, label: str) -> Dataset:
        sample = self._sample(name, size)
        return self._written(name, {text: str(int(label in has)) for text, has in sample.items()})

    def many_classes(self, name: str, size: int) -> Dataset:
        answers = {text: labels[0] for text, labels in self._sample(name, size).items()}
        return self._written(name, answers, sorted(set(answers.values())))

    def _sample(self, name: str, size: int) -> dict[str, list[str]]:
        corpus = corpora.load(self._corpora, name)
        labels = {t: d.labels for t, d in zip(corpus.texts, corpus.documents, strict=True) if t}
        chosen = random.Random(0).sample(list(labels), min(size, len(labels)))
        return {text: labels[text] for text in chosen}

    def _written(
        self, name: str, answers: Mapping[str, str], classes: list[str] | None = None
    ) -> Dataset:
        path = self._scratch / f"{name}-{len(answers)}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", TEXT_COLUMN])
            writer.writerows(enumerate(answers))
        return Dataset(path, list(answers.values()), classes)
