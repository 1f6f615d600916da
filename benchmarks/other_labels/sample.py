"""A pool with the server's features, and the documents that an older model may learn from."""

from pathlib import Path

import numpy as np

from benchmarks.corpora import Corpus, load
from halver.learning.arrays import Floats, Rows
from halver.learning.corpus import featurize
from halver.learning.description import description_prior
from halver.learning.goals import DEFAULT_GOAL, kernel_for
from halver.learning.pool import Pool
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.prior import Prior

SIZE = 1500
_FEWEST_MATCHES = 25


class HeldKernel(BlockKernel):
    """The same values from one matrix, for speed."""

    def __init__(self, kernel: BlockKernel) -> None:
        super().__init__(kernel.features, kernel.shares)
        self._matrix = np.ascontiguousarray(kernel.gram(np.arange(SIZE), np.arange(SIZE)))

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        return self._matrix[np.ix_(rows, columns)]

    def combine(self, support: Rows, weights: Floats) -> Floats:
        return np.asarray(weights @ self._matrix[support])


class Sample:
    def __init__(self, folder: Path, name: str, embeddings: str | None) -> None:
        documents = load(folder, name).documents
        order = np.random.default_rng(1).permutation(len(documents)).tolist()
        self.corpus = Corpus([documents[n] for n in order[:SIZE]])
        self.others = Corpus([documents[n] for n in order[SIZE : 3 * SIZE]])
        self._parts = featurize(self.corpus.texts, embeddings)
        kernel, self.settings = kernel_for(self._parts.features)
        self.kernel = HeldKernel(kernel)
        self.pool = Pool(self.kernel)
        labels = self.corpus.commonest_labels()
        self.labels = [each for each in labels if self.corpus.truth(each).sum() >= _FEWEST_MATCHES]

    def target(self, run: int, runs: int) -> str:
        """From the commonest class to a rare one."""
        return self.labels[run * len(self.labels) // runs]

    def prior(self, label: str) -> Prior | None:
        """Of a question that just names the class."""
        parts, words = self._parts, f"Is this about {label.replace('_', ' ')}?"
        embed = parts.embedder.embed if parts.embedder else None
        return description_prior(words, DEFAULT_GOAL, parts.featurizer, parts.features, embed)

    def classes(self) -> Rows:
        """Each document's first label as a number. The rare ones share the last."""
        numbers = {label: number for number, label in enumerate(self.labels)}
        firsts = (each.labels[0] if each.labels else "" for each in self.corpus.documents)
        return np.array([numbers.get(label, len(numbers)) for label in firsts])
