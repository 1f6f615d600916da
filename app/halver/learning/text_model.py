"""A trained model on its own: it labels new texts, and is saved as one file.

The file is a NumPy `.npz` archive of numbers and one JSON string. It holds no pickle and no text
of any document: terms are hashed. It carries its own recipe, so no later default changes its
scores: weights for each feature block, the threshold, the text columns and how to embed a text.
"""

import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import BadZipFile

import numpy as np
from pydantic import TypeAdapter

from halver.errors import UserError
from halver.learning.arrays import Arrays, Floats, Vectors
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.estimates.audit.calibration import FEWEST_OF_EACH, Calibration
from halver.learning.explanation import Embed
from halver.learning.features.featurizer import Featurizer
from halver.learning.svm.linear_model import LinearModel
from halver.markup import without_markup

FORMAT = "halver-model"
VERSION = 2
_TEXTS_AT_ONCE = 2000


@dataclass(frozen=True)
class About:
    question: str
    labels: list[str]
    """What each SVM stands for. With two classes, the only SVM stands for "1"."""
    threshold: float | None
    """With two classes, a score above it is a "1", and any other a "0"."""
    labels_used: int
    embedding: EmbeddingRecipe | None
    text_columns: list[list[str]] = field(default_factory=list)
    """The columns that made up a text: one list for each way in which files were added."""
    keeps_markup: bool = True
    """Whether tags were left in the texts. A file that does not say is from when they were."""
    calibration: Calibration | None = None
    """Only the model that a finished audit froze has one."""

    @property
    def embedding_model(self) -> str | None:
        return self.embedding.name if self.embedding else None


_ABOUT = TypeAdapter(About)


class Predicted(NamedTuple):
    labels: list[str]
    scores: Floats


@dataclass(eq=False)
class TextModel:
    about: About
    featurizer: Featurizer
    svms: list[LinearModel]
    embed: Embed | None = None
    """Left out, the recipe's embedding model is fetched when it is first needed."""

    def predict(self, texts: Sequence[str]) -> Predicted:
        return self.predict_prepared(self.prepared(texts))

    def prepared(self, texts: Sequence[str]) -> Sequence[str]:
        """Treated as the texts were that the model learnt from."""
        return texts if self.about.keeps_markup else list(map(without_markup, texts))

    def predict_prepared(self, texts: Sequence[str]) -> Predicted:
        values = self._values(texts)
        scores, threshold = values.max(axis=1), self.about.threshold
        if threshold is None:
            return Predicted([self.about.labels[best] for best in values.argmax(axis=1)], scores)
        return Predicted(["1" if score > threshold else "0" for score in scores], scores)

    def class_scores(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Each class's score for each text. With two classes, that of "0" mirrors that of "1"."""
        scores = dict(zip(self.about.labels, self._values(self.prepared(texts)).T, strict=True))
        return scores if self.about.threshold is None else scores | {"0": -scores["1"]}

    def probabilities(self, texts: Sequence[str]) -> Floats:
        """That a text is a "1" or, with more than two classes, that its label is right."""
        if self.about.calibration is None:
            raise UserError(
                "This model gives no probabilities. Download the model of a finished audit that "
                f"has all its answers, with at least {FEWEST_OF_EACH} of each kind."
            )
        return self.about.calibration.probabilities(self.predict(texts).scores)

    def to_bytes(self) -> bytes:
        about = {"format": FORMAT, "version": VERSION, **_ABOUT.dump_python(self.about)}
        arrays: Arrays = {"about": np.array(json.dumps(about))}
        parts = {"features": self.featurizer} | {f"svm{n}": svm for n, svm in enumerate(self.svms)}
        for prefix, part in parts.items():
            arrays |= {f"{prefix}.{name}": array for name, array in part.to_arrays().items()}
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def load(cls, file: str | Path | IO[bytes]) -> "TextModel":
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            fields = json.loads(str(arrays["about"]))
            if fields["format"] != FORMAT or not 1 <= fields["version"] <= VERSION:
                raise ValueError("another version")
            if fields["version"] == 1:
                name = fields["embedding_model"]
                fields["embedding"] = {"name": name} if name else None
            about = _ABOUT.validate_python(fields)
            svms = [
                LinearModel.from_arrays(_under(f"svm{n}.", arrays))
                for n in range(len(about.labels))
            ]
            return cls(about, Featurizer.from_arrays(_under("features.", arrays)), svms)
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError, zlib.error) as error:
            raise UserError(
                "That is not a model file, or it is damaged, or another version of Halver made it."
            ) from error

    def _values(self, texts: Sequence[str]) -> Floats:
        """Texts × SVMs."""
        values = np.empty((len(texts), len(self.svms)))
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = texts[start : start + _TEXTS_AT_ONCE]
            features = self.featurizer.transform(part, self._embeddings(part))
            values[start : start + len(part)].T[:] = [svm.scores(features) for svm in self.svms]
        return values

    def _embeddings(self, texts: Sequence[str]) -> Vectors | None:
        if (recipe := self.about.embedding) is None:
            return None
        if self.embed is None:
            # Imported here, so that words alone do not pay for loading the runtime.
            from halver.learning.embeddings.download import fetch_model
            from halver.learning.embeddings.embedder import Embedder

            self.embed = Embedder(fetch_model(recipe)).embed
        vectors = self.embed(texts)
        if vectors.shape[1:] != self.svms[0].weights["embedding"].shape:  # without a fingerprint
            raise UserError(recipe.mismatch)
        return vectors


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
