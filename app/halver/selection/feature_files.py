"""Where the pieces of one corpus's features lie, and which are still to be made."""

import math
from bisect import bisect_left
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from halver.learning.embeddings.choice import choose_model
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.features import featurizer
from halver.selection.embedders import recipe_of_cache, short_hash
from halver.selection.folder_watch import FolderWatch
from halver.settings import Settings
from halver.store.projects import Project

CHUNK_ROWS = 10_000
VECTOR_ROWS = 500  # fewer, since embedding is slow and a killed job repeats its piece
_FEWEST_CHUNK_ROWS = 2500
_FEWEST_CHUNKS = 4


class Stage(StrEnum):
    """In order. A stage's pieces can be made side by side once the stage before it is whole."""

    FIT = "fit"
    WORDS = "words"
    DOWNLOAD = "download"
    VECTORS = "vectors"
    REFIT = "refit"
    EMBEDDED = "embedded"


WORD_STAGES = (Stage.FIT, Stage.WORDS)
_CHUNKED = (Stage.WORDS, Stage.VECTORS, Stage.EMBEDDED)


class Piece(NamedTuple):
    stage: Stage
    start: int = 0


class FeatureFiles:
    def __init__(self, settings: Settings, project: Project) -> None:
        self.project = project
        self.root = settings.data_dir / "cache" / project.cache_key
        self.folder = self.root / f"corpus-{project.corpus_version}-{featurizer.VERSION}"
        self._setting = settings.embeddings
        self._language = ""

    @property
    def language_file(self) -> Path:
        return self.folder / "language"

    @property
    def model(self) -> str | None:
        """The corpus's embedding model. None for words alone, and until the language is known."""
        try:
            self._language = self._language or self.language_file.read_text(errors="replace")
        except FileNotFoundError:
            return None
        return choose_model(self._language, self._setting)

    @cached_property
    def recipe(self) -> EmbeddingRecipe:
        """Of the corpus's embeddings. Only for a corpus that has a `model`."""
        return recipe_of_cache(self.root, str(self.model))

    @property
    def refusal_file(self) -> Path:
        """Says why the embedding model cannot be had, while that lasts."""
        return self.folder / f"unavailable-{short_hash(self.model)}"

    def pieces(self, stage: Stage) -> list[Piece]:
        return [Piece(stage, start) for start in _starts(stage, self.project.document_count)]

    def rows(self, piece: Piece) -> range:
        return _rows(piece, self.project.document_count)

    def path(self, piece: Piece, model_key: str | None = None) -> Path:
        key = "" if piece.stage in WORD_STAGES else model_key or self._model_key()
        return self._folder_of(piece.stage, key) / _name(piece, key, self.project.document_count)

    def is_made(self, piece: Piece) -> bool:
        is_whole = piece.stage is not Stage.FIT or self.language_file.exists()
        return is_whole and self.path(piece).exists()

    def missing(self, stage: Stage) -> list[Piece]:
        if stage not in _CHUNKED:
            return [] if self.is_made(Piece(stage)) else [Piece(stage)]
        key = "" if stage in WORD_STAGES else self._model_key()
        watch = _watch(self._folder_of(stage, key), stage, key, self.project.document_count)
        return list(watch.now())

    def share_made(self, stage: Stage) -> float:
        """Roughly, from a look at a few pieces, since they are made in about their order."""
        size, key = self.project.document_count, self._model_key()
        starts, folder = _starts(stage, size), self._folder_of(stage, key)

        def is_missing(start: int) -> bool:
            return not (folder / _name(Piece(stage, start), key, size)).exists()

        return bisect_left(starts, True, key=is_missing) / max(1, len(starts))

    def has_words(self) -> bool:
        return not (self.missing(Stage.FIT) or self.missing(Stage.WORDS))

    def has_embeddings(self) -> bool:
        return bool(self.model) and not (self.missing(Stage.REFIT) or self.missing(Stage.EMBEDDED))

    def due(self) -> list[Piece]:
        """The pieces that can be made now."""
        is_enough = self.model is None or self.has_embeddings()
        return next(filter(None, map(self.missing, WORD_STAGES if is_enough else Stage)), [])

    def _folder_of(self, stage: Stage, model_key: str) -> Path:
        # A document's text never changes, so its vectors outlive a version.
        return self.root / f"vectors-{model_key}" if stage is Stage.VECTORS else self.folder

    def _model_key(self) -> str:
        return short_hash(self.model and self.recipe)


def _starts(stage: Stage, size: int) -> range:
    if stage not in _CHUNKED:
        return range(1)
    if stage is Stage.VECTORS:
        return range(0, size, VECTOR_ROWS)
    # A middling corpus is cut evenly, so that no core waits for another's larger piece.
    chunks = max(1, min(_FEWEST_CHUNKS, math.ceil(size / _FEWEST_CHUNK_ROWS)))
    return range(0, size, max(1, min(CHUNK_ROWS, math.ceil(size / chunks))))


def _rows(piece: Piece, size: int) -> range:
    return range(piece.start, min(piece.start + _starts(piece.stage, size).step, size))


def _name(piece: Piece, model_key: str, size: int) -> str:
    if piece.stage in WORD_STAGES:
        return f"{piece.stage}-{piece.start}.npz"
    if piece.stage is Stage.VECTORS:
        return f"{piece.start}-{_rows(piece, size).stop}.npz"
    return f"{piece.stage}-{model_key}-{piece.start}.npz"


@lru_cache(maxsize=1024)
def _watch(folder: Path, stage: Stage, model_key: str, size: int) -> FolderWatch[list[Piece]]:
    """On a stage's missing pieces. Every labelling request asks, and there may be thousands."""
    pieces = [Piece(stage, start) for start in _starts(stage, size)]
    named = {_name(piece, model_key, size): piece for piece in pieces}
    return FolderWatch(folder, lambda names: [named[name] for name in named if name not in names])
