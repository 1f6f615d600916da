"""Where the pieces of one corpus's features lie, and which are still to be made.

The files are the only record of that, since anyone may delete them.
"""

import math
import os
from bisect import bisect_left
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from halver.learning.embeddings.choice import choose_model
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.features import featurizer
from halver.selection.embedders import recipe_of_cache, short_hash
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


class Piece(NamedTuple):
    stage: Stage
    start: int = 0


class FeatureFiles:
    def __init__(self, settings: Settings, project: Project) -> None:
        self.project = project
        self._size = size = project.document_count
        # A middling corpus is cut evenly, so that no core waits for another's larger piece.
        chunks = max(1, min(_FEWEST_CHUNKS, math.ceil(size / _FEWEST_CHUNK_ROWS)))
        rows = max(1, min(CHUNK_ROWS, math.ceil(size / chunks)))
        self._piece_rows = {Stage.WORDS: rows, Stage.VECTORS: VECTOR_ROWS, Stage.EMBEDDED: rows}
        self.root = settings.data_dir / "cache" / project.cache_key
        self.folder = self.root / f"corpus-{project.corpus_version}-{featurizer.VERSION}-{rows}"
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
        return [Piece(stage, start) for start in self._starts(stage)]

    def rows(self, piece: Piece) -> range:
        return range(piece.start, min(piece.start + self._starts(piece.stage).step, self._size))

    def path(self, piece: Piece) -> Path:
        folder, names = self._files(piece.stage)
        return folder / names[self._starts(piece.stage).index(piece.start)]

    def is_made(self, piece: Piece) -> bool:
        is_whole = piece.stage is not Stage.FIT or self.language_file.exists()
        return is_whole and self.path(piece).exists()

    def missing(self, stage: Stage) -> list[Piece]:
        if stage not in self._piece_rows:
            return [] if self.is_made(Piece(stage)) else [Piece(stage)]
        folder, names = self._files(stage)
        try:
            found = set(os.listdir(folder))  # noqa: PTH208  (every labelling request asks)
        except (FileNotFoundError, NotADirectoryError):
            found = set()
        named = zip(self._starts(stage), names, strict=True)
        return [Piece(stage, start) for start, name in named if name not in found]

    def share_made(self, stage: Stage) -> float:
        """Roughly, from a look at a few pieces, since they are made in about their order."""
        folder, names = self._files(stage)
        made = bisect_left(names, True, key=lambda name: not (folder / name).exists())
        return made / max(1, len(names))

    def has_words(self) -> bool:
        return not (self.missing(Stage.FIT) or self.missing(Stage.WORDS))

    def has_embeddings(self) -> bool:
        return bool(self.model) and not (self.missing(Stage.REFIT) or self.missing(Stage.EMBEDDED))

    def due(self) -> list[Piece]:
        """The pieces that can be made now."""
        is_enough = self.model is None or self.has_embeddings()
        return next(filter(None, map(self.missing, WORD_STAGES if is_enough else Stage)), [])

    def _starts(self, stage: Stage) -> range:
        rows = self._piece_rows.get(stage)
        return range(0, self._size, rows) if rows else range(1)

    def _files(self, stage: Stage) -> tuple[Path, list[str]]:
        key = "" if stage in WORD_STAGES else self._model_key()
        # A document's text never changes, so its vectors outlive a version.
        folder = self.root / f"vectors-{key}" if stage is Stage.VECTORS else self.folder
        return folder, _names(stage, key, self._starts(stage), self._size)

    def _model_key(self) -> str:
        return short_hash(self.model and self.recipe)


@lru_cache(maxsize=256)
def _names(stage: Stage, model_key: str, starts: range, size: int) -> list[str]:
    if stage is Stage.VECTORS:
        return [f"{start}-{min(start + starts.step, size)}.npz" for start in starts]
    stem = f"{stage}-{model_key}" if model_key else stage
    return [f"{stem}-{start}.npz" for start in starts]
