"""Texts, and the features made of them so far."""

from collections.abc import Sequence
from functools import cached_property

from scipy.sparse import csr_array

from halver.learning.goals import DEFAULT_GOAL
from halver.learning.svm.kernels import Kernel
from halver.simulation.features import DEFAULT_FEATURES, FEATURES, spectrum, stem_counts
from halver.simulation.kernels import KERNELS, ShapedKernel


class Documents:
    """Give this to several simulations in place of the texts, and they share the features."""

    def __init__(self, texts: Sequence[str], embeddings: str | None = "off") -> None:
        """`embeddings` is what `HALVER_EMBEDDINGS` would be. None chooses a model by language."""
        self.texts, self.embeddings = list(texts), embeddings
        self._linear: dict[tuple[str, str | float], Kernel] = {}

    def __len__(self) -> int:
        return len(self.texts)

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
        key = (name, parameter) if name == "string" else (features, goal)
        if key not in self._linear:
            self._linear[key] = (
                spectrum(self.texts, int(parameter))
                if name == "string"
                else FEATURES[features](self.texts, goal, self.embeddings)
            )
        linear = self._linear[key]
        return ShapedKernel(linear, family.shape, parameter) if family.shape else linear
