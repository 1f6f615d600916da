"""A project's documents as the learner sees them."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy.orm import Session

from halver.learning.arrays import Flags, Rows
from halver.learning.description import description_prior
from halver.learning.explanation import Embed
from halver.learning.goals import kernel_for
from halver.learning.svm.kernels import Kernel, LinearKernel
from halver.learning.svm.prior import Prior
from halver.selection.embedders import embed_with
from halver.selection.feature_cache import EmbeddedSample, Representation
from halver.store import documents, filters
from halver.store.projects import Project, Question
from halver.store.review import stages


class ProjectCorpus:
    def __init__(
        self,
        session: Session,
        project: Project,
        representation: Representation | None,
        folder: Path,
    ) -> None:
        self.folder = folder
        """Where the features are cached."""
        self.version = project.corpus_version
        self.copies_revision = project.copies_revision
        self.size = project.document_count
        self.representation = representation
        """None while the features are being made."""
        self.sample: EmbeddedSample | None = None
        """Only while the representation lacks embeddings. The service keeps it up to date."""
        self.copies = documents.copies(session, project)
        self.remains = documents.remaining(session, project)
        self.removed_runs = _runs(~self.remains)
        """The start and the stop of each run of removed rows."""
        self.askable = self.remains.copy()
        self.askable[[*self.copies, *documents.blanks(session, project)]] = False
        self._original_of = np.arange(self.size)
        self._original_of[list(self.copies)] = list(self.copies.values())

    def of_version(self, project: Project) -> Representation | None:
        """The representation, unless the project's documents have changed since."""
        return self.representation if self.version == project.corpus_version else None

    def originals(self, positions: Collection[int]) -> Rows:
        """What each is a copy of, or else itself. Documents added since are left out."""
        rows = np.fromiter(positions, np.intp, len(positions))
        return self._original_of[rows[rows < self.size]]

    def scope(self, session: Session, question: Question) -> tuple[Flags, Flags]:
        """The documents that a question is about, and those to ask: a copy's original for it."""
        if question.follows:
            asked = np.isin(self._original_of, list(stages.asked(session, question, self.copies)))
            return self.remains & asked, self.askable & asked
        covered, askable = self._within_limit(session, question)
        return covered, askable & ~self.found_before(question.update_position)

    def found_before(self, update_position: int | None) -> Flags:
        """The originals of the rows from before a review's update."""
        flags = np.zeros(self.size, dtype=bool)
        flags[self._original_of[self.remains[: update_position or 0].nonzero()[0]]] = True
        return flags

    def _within_limit(self, session: Session, question: Question) -> tuple[Flags, Flags]:
        if not question.row_filter:
            return self.remains, self.askable
        rows = np.array(filters.matching(session, question.project, question.row_filter), np.intp)
        covered, wanted = np.zeros((2, self.size), dtype=bool)
        covered[rows[rows < self.size]] = wanted[self.originals(rows)] = True
        return covered, self.askable & wanted

    def kernel(self, goal: str) -> Kernel:
        if self.representation is None:
            return LinearKernel(csr_array((self.size, 1)))
        return kernel_for(self.representation.features, goal)[0]

    def embed(self) -> Embed | None:
        return embed_with(self.representation.embedding_recipe if self.representation else None)

    def prior(self, description: str, goal: str) -> Prior | None:
        if (parts := self.representation) is None or not description:
            return None
        return description_prior(description, goal, parts.featurizer, parts.features, self.embed())


def _runs(flags: Flags) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
