"""Where the pieces of one corpus's features lie, and which are still to be made.

The files are the only record of that, since anyone may delete them.
"""

import math
import os
import time
from bisect import bisect_left
from contextlib import suppress
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Rows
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
SAMPLE_PIECES = (4, 8, 16, 32)
"""The steps by which the sample grows for picks, each of which costs a pick a new pool."""
_TIMED_PIECES, _TIMED_SECONDS = 24, 600


class Stage(StrEnum):
    """In order. A stage's pieces can be made side by side once the stage before it is whole."""

    FIT = "fit"
    WORD_CHUNKS = "word-chunks"
    WORDS = "words"
    DOWNLOAD = "download"
    SAMPLE = "sample"
    """The vectors of random documents, which picks can use long before all have theirs."""
    VECTORS = "vectors"
    REFIT = "refit"
    EMBEDDED_CHUNKS = "embedded-chunks"
    EMBEDDED = "embedded"


WORD_STAGES = (Stage.FIT, Stage.WORD_CHUNKS, Stage.WORDS)
CHUNKS_OF = {Stage.WORDS: Stage.WORD_CHUNKS, Stage.EMBEDDED: Stage.EMBEDDED_CHUNKS}
"""These stages join their chunks into a folder of whole arrays, which takes the chunks' place."""
_WHOLE_OF = {chunks: whole for whole, chunks in CHUNKS_OF.items()}


class Piece(NamedTuple):
    stage: Stage
    start: int = 0


class Progress(NamedTuple):
    share: float
    seconds_left: float | None


class FeatureFiles:
    def __init__(self, settings: Settings, project: Project) -> None:
        self.project = project
        self._size = size = project.document_count
        # A middling corpus is cut evenly, so that no core waits for another's larger piece.
        chunks = max(1, min(_FEWEST_CHUNKS, math.ceil(size / _FEWEST_CHUNK_ROWS)))
        rows = max(1, min(CHUNK_ROWS, math.ceil(size / chunks)))
        self._piece_rows = dict.fromkeys(CHUNKS_OF.values(), rows)
        self._piece_rows |= {Stage.SAMPLE: VECTOR_ROWS, Stage.VECTORS: VECTOR_ROWS}
        self._sample_size = min(size, SAMPLE_PIECES[-1] * VECTOR_ROWS)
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

    @property
    def refusal(self) -> str:
        return self.refusal_file.read_text(encoding="utf-8")

    def pieces(self, stage: Stage) -> list[Piece]:
        return [Piece(stage, start) for start in self._starts(stage)]

    def rows(self, piece: Piece) -> Rows:
        starts = self._starts(piece.stage)
        places = np.arange(piece.start, min(piece.start + starts.step, starts.stop))
        is_sample = piece.stage is Stage.SAMPLE
        return _sample(self._size, self._sample_size)[places] if is_sample else places

    def made_with_any(self, rows: Rows) -> list[Piece]:
        """The pieces on disk that hold the vector of one of these documents."""
        in_sample = np.flatnonzero(np.isin(_sample(self._size, self._sample_size), rows))
        pieces = [
            Piece(stage, number * VECTOR_ROWS)
            for stage, places in ((Stage.VECTORS, rows), (Stage.SAMPLE, in_sample))
            for number in np.unique(places // VECTOR_ROWS).tolist()
        ]
        return list(filter(self.is_made, pieces))

    def usable_sample(self) -> list[Piece]:
        """The first pieces of the sample, up to the last step that is whole."""
        pieces, missing = self.pieces(Stage.SAMPLE), self.missing(Stage.SAMPLE)
        if not missing:
            return pieces
        made = pieces.index(missing[0])
        return pieces[: max((step for step in SAMPLE_PIECES if step <= made), default=0)]

    def path(self, piece: Piece) -> Path:
        folder, names = self._files(piece.stage)
        return folder / names[self._starts(piece.stage).index(piece.start)]

    def is_made(self, piece: Piece) -> bool:
        is_whole = piece.stage is not Stage.FIT or self.language_file.exists()
        return is_whole and (self.path(piece).exists() or self._is_joined(piece.stage))

    def missing(self, stage: Stage) -> list[Piece]:
        if stage not in self._piece_rows:
            return [] if self.is_made(Piece(stage)) else [Piece(stage)]
        if self._is_joined(stage):
            return []
        folder, names = self._files(stage)
        try:
            found = set(os.listdir(folder))  # noqa: PTH208  (it is quicker)
        except (FileNotFoundError, NotADirectoryError):
            found = set()
        named = zip(self._starts(stage), names, strict=True)
        return [Piece(stage, start) for start, name in named if name not in found]

    def progress(self) -> Progress:
        """Of the embedding. The time left follows from when the latest pieces were saved."""
        in_sample, in_order = self._made_first(Stage.SAMPLE), self._made_first(Stage.VECTORS)
        count = max(1, len(self._starts(Stage.VECTORS)))
        left = (1 - len(in_sample) / count) * (1 - len(in_order) / count)
        # Pieces in order take over what the sample holds, so they have a pace of their own.
        for stage, made, to_make in (
            (Stage.VECTORS, in_order, count - len(in_order)),
            (Stage.SAMPLE, in_sample, left * count),
        ):
            with suppress(FileNotFoundError):
                folder = self._files(stage)[0]
                saved = ((folder / name).stat().st_mtime for name in made[-_TIMED_PIECES:])
                times = [at for at in saved if at > time.time() - _TIMED_SECONDS]
                if len(times) >= SAMPLE_PIECES[0]:
                    return Progress(1 - left, to_make * np.ptp(times) / (len(times) - 1))
        return Progress(1 - left, None)

    def has_words(self) -> bool:
        return not (self.missing(Stage.FIT) or self.missing(Stage.WORDS))

    def has_embeddings(self) -> bool:
        return bool(self.model) and not (self.missing(Stage.REFIT) or self.missing(Stage.EMBEDDED))

    def due(self) -> list[Piece]:
        """The pieces that can be made now."""
        is_enough = self.model is None or self.has_embeddings()
        stages = list(WORD_STAGES if is_enough else Stage)
        if not is_enough and len(self.missing(Stage.VECTORS)) <= SAMPLE_PIECES[1]:
            stages.remove(Stage.SAMPLE)  # the whole is nearly as quick
        return next(filter(None, map(self.missing, stages)), [])

    def leftovers(self) -> list[Path]:
        """The sample and other models' embeddings, once this model's are whole."""
        if not self.has_embeddings():
            return []
        key = self._model_key()
        later = [stage for stage in Stage if stage not in WORD_STAGES]
        paths = [path for stage in later for path in self.folder.glob(f"{stage}-*")]
        paths += self.root.glob("vectors-*")
        return [path for path in paths if key not in path.name or path.match(f"{Stage.SAMPLE}-*")]

    def _is_joined(self, stage: Stage) -> bool:
        return stage in _WHOLE_OF and self.is_made(Piece(_WHOLE_OF[stage]))

    def _made_first(self, stage: Stage) -> list[str]:
        """Roughly, from a look at a few pieces, since they are made in about their order."""
        folder, names = self._files(stage)
        return names[: bisect_left(names, True, key=lambda name: not (folder / name).exists())]

    def _starts(self, stage: Stage) -> range:
        rows = self._piece_rows.get(stage)
        size = self._sample_size if stage is Stage.SAMPLE else self._size
        return range(0, size, rows) if rows else range(1)

    def _files(self, stage: Stage) -> tuple[Path, list[str]]:
        key = "" if stage in WORD_STAGES else self._model_key()
        # A document's text never changes, so its vectors outlive a version.
        folder = self.root / f"vectors-{key}" if stage is Stage.VECTORS else self.folder
        return folder, _names(stage, key, self._starts(stage), self._size)

    def _model_key(self) -> str:
        return short_hash(self.model and self.recipe)


@lru_cache(maxsize=16)
def _sample(size: int, count: int) -> Rows:
    """In random order, so that its first so many are a random sample too."""
    return np.random.default_rng(0).choice(size, count, replace=False)


@lru_cache(maxsize=256)
def _names(stage: Stage, model_key: str, starts: range, size: int) -> list[str]:
    if stage is Stage.VECTORS:
        return [f"{start}-{min(start + starts.step, size)}.npz" for start in starts]
    stem = f"{stage}-{model_key}" if model_key else stage
    return [stem] if stage in CHUNKS_OF else [f"{stem}-{start}.npz" for start in starts]
