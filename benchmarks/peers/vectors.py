"""A pool's features, with its embeddings kept on disk, since they take most of the time."""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

from halver.learning.arrays import Vectors
from halver.learning.corpus import Corpus, featurize
from halver.learning.embeddings.choice import choose_model
from halver.learning.embeddings.download import fetch_model
from halver.learning.embeddings.embedder import Embedder
from halver.learning.embeddings.passages import embed_passages
from halver.learning.features.featurizer import sample_rows


class Embedded:
    def __init__(self, texts: list[str], folder: Path) -> None:
        self._texts, self._folder = texts, folder
        self.words_alone = featurize(texts)
        files = fetch_model(str(choose_model(self.words_alone.featurizer.language)))
        self._recipe = files.recipe
        self._plain = files.recipe.model_copy(update={"reads_end": False})
        self._embedder = Embedder(files._replace(recipe=self._plain))
        self._embed_start = cache(lambda text: self._embedder.embed([text])[0])

    def vectors(self, plain: bool) -> Vectors:
        """As Halver makes them, or `plain`, from each text's start alone."""
        recipe = self._plain if plain else self._recipe
        key = hashlib.sha256(json.dumps([recipe.model_dump(), self._texts]).encode()).hexdigest()
        if not (path := self._folder / f"{key}.npy").exists():
            np.save(path, [embed_passages(self._embed_start, recipe, text) for text in self._texts])
        return np.asarray(np.load(path))

    def corpus(self) -> Corpus:
        vectors = self.vectors(plain=False)
        featurizer = self.words_alone.featurizer.with_embeddings(vectors[sample_rows(len(vectors))])
        return Corpus(featurizer, featurizer.transform(self._texts, vectors), self._embedder)
