"""From a list of texts to a kernel in one call, for notebooks and simulations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from halver.learning.description import description_prior
from halver.learning.embeddings.choice import choose_model
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer, sample_rows
from halver.learning.goals import DEFAULT_GOAL, kernel_for
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.prior import Prior

if TYPE_CHECKING:
    from halver.learning.embeddings.embedder import Embedder


@dataclass(frozen=True)
class Corpus:
    featurizer: Featurizer
    features: Features
    embedder: "Embedder | None"

    def prior(self, description: str, goal: str = DEFAULT_GOAL) -> Prior | None:
        embed = self.embedder.embed if self.embedder else None
        return description_prior(description, goal, self.featurizer, self.features, embed)


def featurize(texts: Sequence[str], embeddings: str | None = "off", threads: int = 1) -> Corpus:
    """`embeddings` is `off`, a hub name, a folder, or None to choose by the texts' language."""
    sample = sample_rows(len(texts))
    featurizer = Featurizer.fit([texts[row] for row in sample.tolist()])
    model = choose_model(featurizer.language, embeddings)
    if model is None:
        return Corpus(featurizer, featurizer.transform(texts), None)

    # Imported here, so that words alone do not pay for loading the runtime.
    from halver.learning.embeddings.download import fetch_model
    from halver.learning.embeddings.embedder import Embedder

    embedder = Embedder(fetch_model(model), threads)
    vectors = embedder.embed(texts)
    featurizer = featurizer.with_embeddings(vectors[sample])
    return Corpus(featurizer, featurizer.transform(texts, vectors), embedder)


def text_kernel(
    texts: Sequence[str], goal: str = DEFAULT_GOAL, embeddings: str | None = "off"
) -> tuple[BlockKernel, SvmSettings]:
    return kernel_for(featurize(texts, embeddings).features, goal)
