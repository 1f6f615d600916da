"""The ways in which a simulation can turn texts into vectors of unit length."""

from collections.abc import Callable, Sequence

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from halver.learning.features.tokens import tokens
from halver.learning.svm.kernels import Kernel, LinearKernel

DEFAULT_FEATURES = "halver"
FEATURES = DEFAULT_FEATURES, "stems"

# scikit-learn's list holds some nouns, and "interest" is even a topic of Reuters.
_STOP_WORDS = ENGLISH_STOP_WORDS - {"amount", "bill", "fire", "interest", "mill", "system"}


def stem_counts(texts: Sequence[str]) -> csr_array:
    """How often each text holds each Porter stem. Stop words and numbers are left out."""
    stemmer = Stemmer.Stemmer("porter")

    def stems(text: str) -> list[str]:
        words = [word for word in tokens(text) if word not in _STOP_WORDS and not word.isdigit()]
        return list(stemmer.stemWords(words))

    return _count(texts, stems)


def stemmed_tfidf(texts: Sequence[str]) -> Kernel:
    """Tong & Koller's features: a stem's count times the logarithm of its rarity."""
    counts = stem_counts(texts)
    # One more than the number of texts, so that a stem found in all of them still has a length.
    rarity = np.log((len(texts) + 1) / np.bincount(counts.indices))
    return LinearKernel(normalize(csr_array(counts * rarity)))


def spectrum(texts: Sequence[str], length: int) -> Kernel:
    """The string kernel that counts the substrings of this length which two texts share."""

    def substrings(text: str) -> list[str]:
        text = " ".join(text.casefold().split())
        return [text[start : start + length] for start in range(len(text) - length + 1)] or [text]

    return LinearKernel(normalize(_count(texts, substrings)))


def _count(texts: Sequence[str], split: Callable[[str], list[str]]) -> csr_array:
    # The placeholder keeps a text without terms from being the zero vector.
    vectorizer = CountVectorizer(analyzer=lambda text: split(text) or [""], dtype=np.float64)
    return csr_array(vectorizer.fit_transform(texts))
