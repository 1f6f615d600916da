"""The words that count most with a model. It keeps no vocabulary, so texts must supply one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from halver.learning.arrays import Floats
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import Featurizer
from halver.learning.features.terms import count_words, stem_columns
from halver.learning.features.tokens import tokens
from halver.learning.fillers import Fillers
from halver.learning.svm.linear_model import LinearModel

_CHARACTERS_READ = 3000
_FEWEST_TEXTS = 2


class Vocabulary:
    """The commonest spelling of each stem that several of the texts use."""

    def __init__(self, texts: Sequence[str], featurizer: Featurizer, pool: Features) -> None:
        self._fillers = Fillers(pool, featurizer.language)
        uses = Counter(word for text in texts for word in set(tokens(text[:_CHARACTERS_READ])))
        common = [word for word, count in uses.items() if count >= _FEWEST_TEXTS]
        rarest_first = sorted(common, key=lambda word: (uses[word], word))
        stems = stem_columns(rarest_first, featurizer.language).tolist()
        by_stem = dict(zip(stems, rarest_first, strict=True))
        self.words = list(by_stem.values())
        if self.words:
            self._alone = featurizer.weigh(
                count_words([[word] for word in self.words], featurizer.language)
            )
            self._rarity = featurizer.fitted["idf_stems"][list(by_stem)]

    def pulls(self, model: LinearModel) -> Floats:
        """In proportion to what each word adds to a text's score. 0 for fillers."""
        if not self.words:
            return np.empty(0)
        alone = sum(self._alone[name] @ model.weights[name] for name in ("stems", "grams"))
        return np.where(self._fillers.among(self.words, model), 0, self._rarity * alone)

    def strongest(self, pulls: Floats, count: int) -> list[tuple[str, float]]:
        best = np.argsort(-pulls, kind="stable")[:count]
        return [(self.words[n], float(pulls[n])) for n in best if pulls[n] > 0]
