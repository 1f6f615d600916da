"""Makes and loads each corpus's features. Any piece may be deleted, and is then made again."""

import logging
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock
from threadpoolctl import threadpool_limits

from halver.errors import UserError
from halver.learning.arrays import Arrays, Vectors
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.features.blocks import Features, Shapes
from halver.learning.features.featurizer import Featurizer, sample_rows
from halver.selection import array_files
from halver.selection.array_files import LostFileError
from halver.selection.embedders import embedder_for
from halver.selection.feature_files import VECTOR_ROWS, WORD_STAGES, FeatureFiles, Piece, Stage
from halver.settings import Settings
from halver.store import documents
from halver.store.database import Database
from halver.store.projects import Project

log = logging.getLogger(__name__)

_QUICK_TO_BUILD = 5000


@dataclass(frozen=True)
class Representation:
    featurizer: Featurizer
    features: Features
    embedding_model: str | None
    folder: Path
    """For what is worked out from these features. It goes when they do."""
    embedding_recipe: EmbeddingRecipe | None = None


class FeatureCache:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database

    def files(self, project: Project) -> FeatureFiles:
        return FeatureFiles(self._settings, project)

    def get(
        self, project: Project, held: Representation | None, wait: bool
    ) -> Representation | None:
        """The corpus's features, or None while they are being made, unless `wait` is set.

        `held` is what an earlier call gave for this version of the corpus. The very same object
        comes back as long as there is nothing better.
        """
        found = held
        if found is None or (not found.embedding_model and self.files(project).has_embeddings()):
            found = self.load(project, held)
        if found is None and (wait or project.document_count <= _QUICK_TO_BUILD):
            try:
                found = self.build_and_load(project)
            except Exception:
                if wait:
                    raise
                log.exception("Project %d has no features. Labelling goes on.", project.id)
        return found

    def build(self, project: Project) -> None:
        """Make the word features now, in this process. Embeddings are left to a background job."""
        files = self.files(project)
        while (due := files.due()) and due[0].stage in WORD_STAGES:
            for piece in due:
                self.make(project, piece)

    def build_and_load(self, project: Project) -> Representation:
        for _ in range(len(WORD_STAGES) + 1):  # a load finds the damage of one stage at a time
            self.build(project)
            if found := self.load(project):
                return found
        raise UserError("The model’s files are damaged as soon as they are made. Check the disk.")

    def make(self, project: Project, piece: Piece) -> None:
        files = self.files(project)
        path = files.path(piece)
        self._settings.folder("cache", files.root.name, path.parent.name)
        with FileLock(path.with_suffix(".lock")):
            if files.is_made(piece):
                return
            try:
                # Pieces are made side by side, so each keeps to one core. A piece that is lost on
                # the way is due again, and then this one.
                with threadpool_limits(1, "blas"), suppress(LostFileError):
                    array_files.save(path, self._compute(files, piece))
            except UserError as error:
                if piece.stage in WORD_STAGES:
                    raise
                files.refusal_file.write_text(str(error))
            else:
                if piece.stage not in WORD_STAGES:
                    files.refusal_file.unlink(missing_ok=True)

    def load(self, project: Project, held: Representation | None = None) -> Representation | None:
        """With embeddings where they are ready. None where not even the words are.

        `held` is this corpus's words alone, if they are in memory. They are then not loaded twice.
        """
        files, found = self.files(project), held
        with suppress(LostFileError):
            if found is None and files.has_words():
                featurizer = _featurizer(files, Stage.FIT)
                found = Representation(featurizer, _load(files, Stage.WORDS), None, files.folder)
            if found and files.has_embeddings():
                words, added = found.features, _load(files, Stage.EMBEDDED, ["embedding"])
                both = Features(words.sparse, {**words.dense, **added.dense})
                featurizer = _featurizer(files, Stage.REFIT)
                found = Representation(featurizer, both, files.model, files.folder, files.recipe)
        return found

    def discard_all_but(self, projects: Collection[Project], older_than: float) -> None:
        """Free the space of earlier versions and purged projects, unless just written to."""
        in_use = {path for f in map(self.files, projects) for path in (f.root, f.folder)}
        cache = self._settings.folder("cache")
        for folder in [*cache.glob("*/corpus-*"), *cache.iterdir()]:
            if folder not in in_use and folder.stat().st_mtime < older_than:
                shutil.rmtree(folder, ignore_errors=True)

    def _compute(self, files: FeatureFiles, piece: Piece) -> Arrays:
        sample = sample_rows(files.project.document_count)
        match piece.stage:
            case Stage.FIT:
                with self._database.read() as session:
                    found = documents.at_positions(session, files.project, sample.tolist())
                featurizer = Featurizer.fit([document.text for document in found])
                files.language_file.write_text(featurizer.language)
                return featurizer.to_arrays()
            case Stage.WORDS:
                return (
                    _featurizer(files, Stage.FIT).transform(self._texts(files, piece)).to_arrays()
                )
            case Stage.DOWNLOAD:
                return {"dimensions": np.array(embedder_for(files.recipe).dimensions)}
            case Stage.VECTORS:
                return {"vectors": embedder_for(files.recipe).embed(self._texts(files, piece))}
            case Stage.REFIT:
                of_sample = _vectors(files, sample.tolist())
                return _featurizer(files, Stage.FIT).with_embeddings(of_sample).to_arrays()
            case Stage.EMBEDDED:
                vectors = _vectors(files, files.rows(piece))
                return {"embedding": _featurizer(files, Stage.REFIT).embedding_block(vectors)}

    def _texts(self, files: FeatureFiles, piece: Piece) -> list[str]:
        rows = files.rows(piece)
        with self._database.read() as session:
            return documents.texts(session, files.project, rows.start, rows.stop)


def _featurizer(files: FeatureFiles, stage: Stage) -> Featurizer:
    return Featurizer.from_arrays(array_files.load(files.path(Piece(stage))))


def _vectors(files: FeatureFiles, rows: Collection[int]) -> Vectors:
    """The embeddings of these rows, which are in rising order."""
    chunks, offsets = np.divmod(np.array(rows), VECTOR_ROWS)
    paths = {
        n: files.path(Piece(Stage.VECTORS, n * VECTOR_ROWS)) for n in np.unique(chunks).tolist()
    }
    return np.vstack(
        [array_files.load(path)["vectors"][offsets[chunks == n]] for n, path in paths.items()]
    )


def _load(files: FeatureFiles, stage: Stage, names: list[str] | None = None) -> Features:
    pieces = files.pieces(stage)
    try:
        shapes = [_shapes(files, piece, names) for piece in pieces]
        return Features.assemble(shapes, (array_files.load(files.path(p), names) for p in pieces))
    except LostFileError:
        for piece in pieces:  # to the end, so that every damaged piece is found at once
            with suppress(LostFileError):
                _shapes(files, piece, names)
                array_files.load(files.path(piece), names)
        raise


def _shapes(files: FeatureFiles, piece: Piece, names: list[str] | None) -> Shapes:
    shapes = array_files.shapes(path := files.path(piece))
    with array_files.checking(path):
        dense = "embedding" if piece.stage is Stage.EMBEDDED else "topics"
        if shapes[dense][0] != len(files.rows(piece)):
            raise ValueError("an earlier release cut the corpus into other pieces")
        return {name: shapes[name] for name in names or shapes}
