"""What the steps share: the options, the report, and the server that is being measured."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.speed import turns
from benchmarks.speed.datasets import Dataset, Datasets
from benchmarks.speed.project import Project
from benchmarks.speed.report import Report
from benchmarks.speed.scale import Scale
from benchmarks.speed.server import Server


class Programs(NamedTuple):
    halver: Path
    asreview_python: Path | None
    chromium: str | None
    released: Path | None
    postgres: str | None


class Resting(NamedTuple):
    """A project that is left alone while the other parts run."""

    project: Project
    since: float
    started_mb: float
    loaded_mb: float
    cpu_seconds: float


class Bench:
    def __init__(self, corpora: Path, scratch: Path, programs: Programs, scale: Scale) -> None:
        self.corpora, self.programs, self.scale = corpora, programs, scale
        self.report = Report()
        self.datasets = Datasets(corpora, scratch)
        self.import_rates: list[float] = []
        """The seconds a document at each size so far, which a larger size is held against."""
        self.small_p95: float | None = None
        """What the largest project's wait is held against."""
        self.resting: Resting | None = None
        self._scratch = scratch
        self._set_aside = ExitStack()
        self._server: Server | None = None
        self._project: Project | None = None

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._scratch))

    def new_server(self, embeddings: bool = False) -> Server:
        """It replaces the last one, so that no server takes CPU or memory from another."""
        self.stop_server()
        self._server = Server(self.programs.halver, self.new_folder(), embeddings)
        self._server.sign_in()
        return self._server

    def new_project(self, dataset: Dataset, embeddings: bool = False) -> Project:
        """Ready on a new server, with its two starting labels."""
        project = Project(self.new_server(embeddings), "measured", dataset)
        project.wait_until_ready()
        for row in dataset.starting_rows:
            project.answer(row)
        self._project = project
        return project

    def tweets(self, size: int) -> Project:
        """Steps that follow each other share this project, with the labels it has by then."""
        dataset = self.datasets.tweet_pairs(size)
        if self._project and self._project.dataset is dataset:
            return self._project
        return self.new_project(dataset)

    def waits(self, annotator: turns.Annotator, count: int) -> turns.Waits:
        return turns.measure(annotator, count, self.scale.reading_seconds)

    def set_server_aside(self) -> None:
        """It runs on until the end, and no other step uses it."""
        if self._server:
            self._set_aside.callback(self._server.close)
        self._server = self._project = None

    def stop_server(self) -> None:
        if self._server:
            self._server.close()
        self._server = self._project = None

    def close(self) -> None:
        with self._set_aside:
            self.stop_server()
