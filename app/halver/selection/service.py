"""Holds the corpora and models that are in use."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy.orm import Session

from halver.selection import embedders, memory
from halver.selection.corpus import ProjectCorpus
from halver.selection.feature_cache import FeatureCache, Representation
from halver.selection.question_model import QuestionModel
from halver.store.database import Database
from halver.store.projects import Project, Question

_Find = Callable[[Project, Representation | None], Representation | None]


@dataclass
class _QuestionSlot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    model: QuestionModel | None = None


@dataclass
class _ProjectSlot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    result_lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while features are built for a result. Picks never take it."""
    last_used: float = field(default_factory=time.monotonic)
    corpus: ProjectCorpus | None = None
    questions: dict[int, _QuestionSlot] = field(default_factory=lambda: defaultdict(_QuestionSlot))


class SelectionService:
    def __init__(self, database: Database, features: FeatureCache) -> None:
        self._database = database
        self._features = features
        self._lock = threading.Lock()
        self._projects: dict[int, _ProjectSlot] = defaultdict(_ProjectSlot)

    @contextmanager
    def picker(self, session: Session, question: Question) -> Iterator[QuestionModel]:
        """The model of every label so far, for one thread at a time. Be quick: people wait.

        While a large corpus's features are being made, it may lack them or cover only the earlier
        documents. `session` must not have read anything yet, or it could miss a label.
        """
        slot, corpus = self._slot(question, wait_for_features=False)
        with slot.lock:
            yield self._caught_up(session, slot, corpus, question)

    def model(self, question: Question, wait_for_features: bool = False) -> QuestionModel:
        """The same model, with which a slow fit or a pass over the pool holds nobody up."""
        slot, corpus = self._slot(question, wait_for_features)
        with slot.lock, self._database.read() as session:
            return self._caught_up(session, slot, corpus, question)

    def release_idle(self, seconds: float) -> None:
        """Give back the memory of projects that nobody has used for this long."""
        with self._lock:
            since = time.monotonic() - seconds
            idle = [key for key, slot in self._projects.items() if slot.last_used <= since]
            for project_id in idle:
                del self._projects[project_id]
            if not self._projects:
                embedders.unload()
        if idle:
            memory.give_back()

    def _slot(
        self, question: Question, wait_for_features: bool
    ) -> tuple[_QuestionSlot, ProjectCorpus]:
        project = question.project
        with self._lock:
            held = self._projects[project.id]
            held.last_used, slot = time.monotonic(), held.questions[question.id]
        if not wait_for_features:
            return slot, self._refresh(held, project, partial(self._features.get, wait=False))
        with held.result_lock:
            corpus = self._refresh(held, project, self._features.load)
            whole = self._features.get(project, corpus.of_version(project), wait=True)
            return slot, self._refresh(held, project, lambda *_: whole)

    def _refresh(self, held: _ProjectSlot, project: Project, find: _Find) -> ProjectCorpus:
        with held.lock:
            found = find(project, held.corpus.of_version(project) if held.corpus else None)
            corpus = held.corpus = self._corpus(project, held.corpus, found)
            if found:
                corpus.sample = self._features.sample(project, found, corpus.sample)
            return corpus

    def _caught_up(
        self, session: Session, slot: _QuestionSlot, corpus: ProjectCorpus, question: Question
    ) -> QuestionModel:
        if slot.model is None or not slot.model.suits(session, corpus, question):
            slot.model = QuestionModel.without_labels(session, corpus, question)
        slot.model = slot.model.caught_up(session, question)
        return slot.model

    def _corpus(
        self, project: Project, held: ProjectCorpus | None, representation: Representation | None
    ) -> ProjectCorpus:
        is_current = held is not None and held.version == project.corpus_version
        had = held.representation if held else None
        is_usable = (is_current or had) if representation is None else representation is had
        if held and is_usable and held.copies_revision == project.copies_revision:
            return held
        with self._database.read() as session:
            folder = self._features.files(project).folder
            return ProjectCorpus(session, project, representation, folder)
