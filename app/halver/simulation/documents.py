"""Texts, and the features made of them so far."""

from collections.abc import Sequence
from functools import cached_property

from scipy.sparse import csr_array

from halver.learning.corpus import Corpus, featurize
from halver.learning.goals import DEFAULT_GOAL, kernel_for
from halver.learning.svm.kernels import Kernel
from halver.simulation.features import DEFAULT_FEATURES, spectrum, stem_counts, stemmed_tfidf
from halver.simulation.kernels import KERNELS, ShapedKernel


class Documents:
    """Give this to several simulations in place of the texts, and they share the features."""

    def __init__(self, texts: Sequence[str], embeddings: str | None = "off") -> None:
        """`embeddings` is what `HALVER_EMBEDDINGS` would be. None chooses a model by language."""
        self.texts, self.embeddings = list(texts), embeddings
        self._plain: dict[int, Kernel] = {}
        """By the length of the substrings, or 0 for stems."""

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def corpus(self) -> Corpus:
        """With the server's features."""
        return featurize(self.texts, self.embeddings)

    @cached_property
    def counts(self) -> csr_array:
        return stem_counts(self.texts)

    def kernel(
        self,
        features: str = DEFAULT_FEATURES,
        name: str = "linear",
        parameter: float | None = None,
        goal: str = DEFAULT_GOAL,
    ) -> Kernel:
        """A normalised kernel. The string kernel reads the texts, and ignores `features`."""
        family = KERNELS[name]
        parameter = family.default if parameter is None else parameter
        linear: Kernel
        if features == DEFAULT_FEATURES and name != "string":
            linear = kernel_for(self.corpus.features, goal)[0]
        else:
            length = int(parameter) if name == "string" else 0
            if length not in self._plain:
                made = spectrum(self.texts, length) if length else stemmed_tfidf(self.texts)
                self._plain[length] = made
            linear = self._plain[length]
        return ShapedKernel(linear, family.shape, parameter) if family.shape else linear
