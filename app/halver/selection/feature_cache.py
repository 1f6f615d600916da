"""Makes and loads each corpus's features. Any piece may be deleted, and is then made again."""

import logging
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from sqlalchemy import update
from threadpoolctl import threadpool_limits

from halver import array_files
from halver.array_files import LostFileError
from halver.errors import ConflictError, NotFoundError, UserError
from halver.learning.arrays import Arrays, Rows, Vectors
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer, sample_rows
from halver.selection import mapped_arrays
from halver.selection.embedders import embedder_for
from halver.selection.feature_files import (
    CHUNKS_OF,
    VECTOR_ROWS,
    WORD_STAGES,
    FeatureFiles,
    Piece,
    Stage,
)
from halver.settings import Settings
from halver.store import documents
from halver.store.columns import values
from halver.store.database import Database
from halver.store.projects import Project

log = logging.getLogger(__name__)

# How many documents a request may wait for.
_QUICK_TO_BUILD = 5000
_QUICK_TO_EMBED = 1000


@dataclass(frozen=True)
class Representation:
    featurizer: Featurizer
    features: Features
    embedding_model: str | None
    embedding_recipe: EmbeddingRecipe | None = None


@dataclass(frozen=True, eq=False)
class EmbeddedSample:
    """Random documents that have their embeddings before the rest."""

    words: Representation
    recipe: EmbeddingRecipe
    rows: Rows
    vectors: Vectors
    read_texts: Callable[[list[int]], list[str]]
    """Of any of the corpus's documents."""


class FeatureCache:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        build_in_child: Callable[[Project, Stage], None] | None = None,
    ) -> None:
        """A server gives `build_in_child`, which calls `build` in another process."""
        self._settings = settings
        self._database = database
        self._build_in_child = build_in_child

    def files(self, project: Project) -> FeatureFiles:
        return FeatureFiles(self._settings, project)

    def get(
        self, project: Project, held: Representation | None, wait: bool
    ) -> Representation | None:
        """The corpus's features as far as they are made, or with `wait`, those for a result.

        `held` is what an earlier call gave for this version of the corpus. The very same object
        comes back as long as there is nothing better.
        """
        if not project.document_count:  # its first import still runs
            return None
        found = self.load(project, held)
        if wait:
            return self._complete(project, found)
        if found is None and project.document_count <= _QUICK_TO_BUILD:
            try:
                return self._build_and_load(project, Stage.WORDS, None)
            except Exception:
                log.exception("Project %d has no features. Labelling goes on.", project.id)
        return found

    def build(self, project: Project, last: Stage = Stage.WORDS) -> None:
        """Make the missing pieces in this process, up to the stage `last`."""
        stages = list(Stage)[: list(Stage).index(last) + 1]
        while (due := self.files(project).due()) and due[0].stage in stages:
            for piece in reversed(due):  # background jobs start at the other end
                if not self.make(project, piece):
                    return

    def make(self, project: Project, piece: Piece) -> bool:
        """Whether to go on: not without the embedding model, and not for a purged project."""
        files = self.files(project)
        try:
            self._save(files, piece)
        except Exception as error:
            if not self._still_exists(files):  # its documents or its folder vanished midway
                return False
            if piece.stage in WORD_STAGES or not isinstance(error, UserError):
                raise
            files.refusal_file.write_text(str(error), encoding="utf-8")
            return False
        if piece.stage not in WORD_STAGES:
            files.refusal_file.unlink(missing_ok=True)
        if piece.stage is Stage.EMBEDDED and not project.had_embeddings:
            with self._database.write() as session:
                project_row = update(Project).filter_by(id=project.id)
                session.execute(project_row.values(had_embeddings=True))
        return self._still_exists(files)

    def load(self, project: Project, held: Representation | None = None) -> Representation | None:
        """With embeddings where they are ready. None where not even the words are.

        `held` is what is in memory of this corpus, which is then not loaded twice.
        """
        if held and held.embedding_model:
            return held
        files, found = self.files(project), held
        with suppress(LostFileError):
            if found is None and files.has_words():
                featurizer = _featurizer(files, Stage.FIT)
                found = Representation(featurizer, _load(files, Stage.WORDS), None)
            if found and files.has_embeddings():
                both = found.features | _load(files, Stage.EMBEDDED)
                featurizer = _featurizer(files, Stage.REFIT)
                found = Representation(featurizer, both, files.model, files.recipe)
        return found

    def sample(
        self, project: Project, found: Representation | None, held: EmbeddedSample | None
    ) -> EmbeddedSample | None:
        """While `found` is of words alone. It is `held` until the sample has grown by a step."""
        files = self.files(project)
        if found is None or found.embedding_model or not files.model:
            return None
        pieces = files.usable_sample()
        if pieces and (held is None or len(held.rows) <= pieces[-1].start):
            with suppress(LostFileError):
                vectors = np.vstack([array_files.load(files.path(p))["vectors"] for p in pieces])
                rows = np.concatenate([files.rows(piece) for piece in pieces])
                read = partial(self._texts_at, project)
                return EmbeddedSample(found, files.recipe, rows, vectors, read)
        return held

    def discard_all_but(self, projects: Collection[Project], older_than: float) -> None:
        """Free the space of earlier versions and purged projects, unless just written to."""
        in_use = {path for f in map(self.files, projects) for path in (f.root, f.folder)}
        in_use |= {values.folder_of(self._settings, project) for project in projects}
        cache = self._settings.folder("cache")
        leftovers = [path for project in projects for path in self.files(project).leftovers()]
        for path in [*leftovers, *cache.glob("*/corpus-*"), *cache.iterdir()]:
            with suppress(FileNotFoundError):  # purged meanwhile
                if path not in in_use and path.stat().st_mtime < older_than:
                    array_files.delete(path)

    def _complete(self, project: Project, found: Representation | None) -> Representation:
        """No result comes from words alone while a project's embeddings are being made again."""
        found = found or self._build_and_load(project, Stage.WORDS, None)
        files = self.files(project)
        if not found.embedding_model and project.had_embeddings is not False:
            if not files.has_words():  # they are only in memory, and name the embedding model
                self._build_and_load(project, Stage.WORDS, found)
            if files.model:
                found = self._with_embeddings(files, found)
        if files.model and not found.embedding_model and not self._build_in_child:
            log.warning("The model works on words alone: this project has no embeddings yet.")
        return found

    def _with_embeddings(self, files: FeatureFiles, words: Representation) -> Representation:
        found, missing = words, len(files.missing(Stage.VECTORS)) * VECTOR_ROWS
        if not self._build_in_child:  # a command can take its time
            if missing > _QUICK_TO_EMBED:
                log.warning("Making the embeddings of about %s documents first.", f"{missing:,}")
            found = self._build_and_load(files.project, Stage.EMBEDDED, words)
        elif not files.refusal_file.exists():  # else it is the workers' job to try again
            if missing > _QUICK_TO_EMBED and not files.project.had_embeddings:
                return words  # as for a new project, since these embeddings are its first
            if missing > _QUICK_TO_EMBED:
                raise ConflictError(
                    "The model's sentence embeddings are being made again "
                    f"({files.progress().share:.0%} done), and its verdicts would be "
                    "worse without them. Try again when they are ready."
                )
            found = self._build_and_load(files.project, Stage.EMBEDDED, words)
        if files.project.had_embeddings and not found.embedding_model:
            raise ConflictError(
                f"{files.refusal} This project's model needs it. To go on with "
                "words alone, start Halver with HALVER_EMBEDDINGS=off."
            )
        return found

    def _build_and_load(
        self, project: Project, last: Stage, held: Representation | None
    ) -> Representation:
        files = self.files(project)
        for _ in Stage:  # a load finds the damage of one stage at a time
            (self._build_in_child or self.build)(project, last)
            if not self._still_exists(files):
                raise NotFoundError("This project has been purged.")
            found = self.load(project, held)
            is_final = last is Stage.WORDS or files.refusal_file.exists()
            if found and (found.embedding_model or is_final):
                return found
        raise UserError("The model’s files are damaged as soon as they are made. Check the disk.")

    def _still_exists(self, files: FeatureFiles) -> bool:
        """Also removes what was written for a project while it was being purged."""
        with self._database.read() as session:
            project = session.get(Project, files.project.id)
        if project is None or (files.project.document_count and not project.document_count):
            shutil.rmtree(files.root, ignore_errors=True)
            return False
        return True

    def _save(self, files: FeatureFiles, piece: Piece) -> None:
        path = files.path(piece)
        self._settings.folder("cache", files.root.name, path.parent.name)
        # Pieces are made side by side, so each keeps to one core. If a piece that this one needs
        # has been deleted, both are simply due again.
        with FileLock(path.with_suffix(".lock")), suppress(LostFileError):
            if files.is_made(piece):
                return
            if piece.stage in CHUNKS_OF:
                _join([*map(files.path, files.pieces(CHUNKS_OF[piece.stage]))], path)
            else:
                with threadpool_limits(1, "blas"):
                    array_files.save(path, self._compute(files, piece))

    def _compute(self, files: FeatureFiles, piece: Piece) -> Arrays:
        sample = sample_rows(files.project.document_count)
        match piece.stage:
            case Stage.FIT:
                featurizer = Featurizer.fit(self._texts_at(files.project, sample.tolist()))
                files.language_file.write_text(featurizer.language)
                return featurizer.to_arrays()
            case Stage.WORD_CHUNKS:
                return (
                    _featurizer(files, Stage.FIT).transform(self._texts(files, piece)).to_arrays()
                )
            case Stage.DOWNLOAD:
                return {"dimensions": np.array(embedder_for(files.recipe).dimensions)}
            case Stage.SAMPLE | Stage.VECTORS:
                return {"vectors": self._vectors(files, files.rows(piece))}
            case Stage.REFIT:
                of_sample = self._vectors(files, sample)
                return _featurizer(files, Stage.FIT).with_embeddings(of_sample).to_arrays()
            case _:
                rows, block = files.rows(piece), _featurizer(files, Stage.REFIT).embedding_block
                words = _load(files, Stage.WORDS).take(rows).sparse
                embedded = Features({}, {"embedding": block(self._vectors(files, rows), words)})
                return embedded.to_arrays()

    def _texts(self, files: FeatureFiles, piece: Piece) -> list[str]:
        rows = files.rows(piece)
        with self._database.read() as session:
            return documents.texts(session, files.project, int(rows[0]), int(rows[-1]) + 1)

    def _texts_at(self, project: Project, rows: list[int]) -> list[str]:
        with self._database.read() as session:
            return [document.text for document in documents.at_positions(session, project, rows)]

    def _vectors(self, files: FeatureFiles, rows: Rows) -> Vectors:
        """The embeddings of these documents. None that is on disk is made a second time."""
        found: dict[int, Vectors] = {}
        for piece in files.made_with_any(rows):
            held = files.rows(piece)
            is_wanted, vectors = np.isin(held, rows), array_files.load(files.path(piece))["vectors"]
            found.update(zip(held[is_wanted].tolist(), vectors[is_wanted], strict=True))
        if missing := [row for row in rows.tolist() if row not in found]:
            texts = self._texts_at(files.project, missing)
            found.update(zip(missing, embedder_for(files.recipe).embed(texts), strict=True))
        return np.array([found[row] for row in rows.tolist()])


def _featurizer(files: FeatureFiles, stage: Stage) -> Featurizer:
    return Featurizer.from_arrays(array_files.load(files.path(Piece(stage))))


def _load(files: FeatureFiles, stage: Stage) -> Features:
    return Features.from_arrays(mapped_arrays.load(files.path(Piece(stage))))


def _join(chunks: list[Path], whole: Path) -> None:
    mapped_arrays.save(whole, map(array_files.load, chunks))
    for path in chunks:
        path.unlink(missing_ok=True)
