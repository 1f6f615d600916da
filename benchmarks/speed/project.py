"""A project on a running Halver, as its lead works it through the API."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from benchmarks.speed.accounts import found_in
from benchmarks.speed.datasets import TEXT_COLUMN, Dataset
from benchmarks.speed.light_client import LightClient
from benchmarks.speed.polling import until
from benchmarks.speed.server import Server
from benchmarks.speed.turns import Pick

_LOADING_THREADS = 2


class Intake(NamedTuple):
    seconds: float
    """From the start of the upload until the features are ready."""
    import_cpu_seconds: float
    features_cpu_seconds: float


class Project:
    """Making one uploads the file and starts the import."""

    intake: Intake

    def __init__(self, server: Server, name: str, dataset: Dataset, goal: str = "classify") -> None:
        self.server, self.dataset = server, dataset
        self.labelled: set[int] = set()
        self.path = f"/api/v1/projects/{name}"
        self._name = name
        self._question = f"{self.path}/questions/label"
        question = {"goal": goal} | ({"classes": dataset.classes} if dataset.classes else {})
        self._import("/api/v1/uploads", project=name, question=question)

    def add(self, addition: Dataset) -> None:
        """Returns when the features are ready."""
        self.dataset = addition
        self._import(f"{self.path}/uploads")
        self.wait_until_ready()

    def _import(self, uploads: str, **choices: object) -> None:
        self._cpu_before = self.server.service.cpu_seconds()
        self._began = time.perf_counter()
        with self.dataset.file.open("rb") as file:
            upload = self.server.api.post(uploads, files={"file": file}).json()
        self._upload = f"/api/v1/uploads/{upload['id']}"
        choices["columns"] = {"text": [TEXT_COLUMN], "id": "id"}
        self.server.api.post(f"{self._upload}/import", json=choices)

    def is_imported(self) -> bool:
        upload = self.server.api.get(self._upload).json()
        if upload["state"] == "failed":
            raise RuntimeError(f"The import failed: {upload['messages']}")
        return bool(upload["state"] == "done")

    def is_busy(self) -> bool:
        return bool(self.server.api.get(self.path).json()["busy"])

    def wait_until_ready(self) -> None:
        """Notes what the import and the features cost, in `intake`."""
        service = self.server.service

        def noting_memory(is_done: bool) -> bool:
            service.total_mb()
            return is_done

        until(lambda: noting_memory(self.is_imported()))
        imported = service.cpu_seconds()
        until(lambda: noting_memory(not self.is_busy()))
        seconds = time.perf_counter() - self._began
        self.intake = Intake(seconds, imported - self._cpu_before, service.cpu_seconds() - imported)
        if (count := self.server.api.get(self.path).json()["documents"]) != len(self.dataset):
            raise RuntimeError(f"{count} of {len(self.dataset)} documents were imported.")

    def ask_anew(self, key: str, goal: str = "classify") -> None:
        """Go on with a new question of two classes, which has only the two starting labels."""
        self.server.api.post(f"{self.path}/questions", json={"key": key, "goal": goal})
        self._question, self.labelled = f"{self.path}/questions/{key}", set()
        for row in self.dataset.starting_rows:
            self.answer(row)

    def page_path(self) -> str:
        """Where the question's pages are. Only the first page tells."""
        home = self.server.pages.get("/").text
        return found_in(home, rf"(?s)>{self._name}<.*?(/questions/\d+)")

    def pick(self) -> Pick:
        document = self.server.api.post(f"{self._question}/next").raise_for_status().json()
        return Pick(int(document["id"]), document["labels_used"])

    def answer(self, row: int) -> None:
        label = {"label": self.dataset.answers[row]}
        self.server.api.put(f"{self._question}/labels/{row}", json=label)
        self.labelled.add(row)

    def has_model_pick(self) -> bool:
        """Any other document is skipped, or it would stay reserved and come back for ever."""
        response = self.server.api.post(f"{self._question}/next")
        if response.status_code == 409:
            return False
        document = response.json()
        if document["labels_used"] >= len(self.labelled):
            return True
        self.server.api.put(f"{self._question}/skips/{document['id']}")
        return False

    def scoring_seconds(self) -> float:
        """One fit and one pass over the pool: the predictions begin once every score is known."""
        self.answer(next(self._unlabelled()))  # or the last scores would still hold
        start = time.perf_counter()
        with self.server.api.stream("GET", f"{self._question}/predictions") as response:
            first = next(response.iter_lines())
            seconds = time.perf_counter() - start
        if json.loads(first)["score"] is None:
            raise RuntimeError("The predictions have no scores.")
        return seconds

    def light_client(self, token: str) -> LightClient:
        answers = self.dataset.answers
        return LightClient(self.server.port, token, self._question, answers, self.labelled)

    def label_up_to(self, count: int) -> None:
        """As a person's answers. A file's labels would leave the history empty."""
        rows = list(islice(self._unlabelled(), max(0, count - len(self.labelled))))

        def load(share: int) -> None:
            with closing(self.light_client(self.server.token)) as annotator:
                for row in rows[share::_LOADING_THREADS]:
                    annotator.answer(row)

        with ThreadPoolExecutor(_LOADING_THREADS) as threads:
            list(threads.map(load, range(_LOADING_THREADS)))
        until(lambda: not self.is_busy())

    def _unlabelled(self) -> Iterator[int]:
        return (row for row in range(len(self.dataset)) if row not in self.labelled)
