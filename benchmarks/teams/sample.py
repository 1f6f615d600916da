"""A part of a corpus that is small enough for its whole kernel matrix to be held."""

from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.corpora import Corpus, load
from halver.learning.svm.kernels import Kernel
from halver.simulation import Documents
from halver.simulation.kernels import MatrixKernel

SIZE = 4000


class Sample(Documents):
    """The first documents of a shuffled corpus, with the server's features for words alone."""

    def __init__(self, folder: Path, name: str, one_class_each: bool = False) -> None:
        documents = load(folder, name).documents
        kept = [each for each in documents if len(each.labels) == 1 or not one_class_each]
        self.labelled = Corpus(kept[:SIZE])
        super().__init__(self.labelled.texts)

    def kernel(self, *_: object, **__: object) -> Kernel:
        return self._matrix

    @cached_property
    def _matrix(self) -> Kernel:
        rows = np.arange(len(self))
        return MatrixKernel(np.ascontiguousarray(super().kernel().gram(rows, rows)))
