"""Counts the terms of texts in hashed columns, so that no vocabulary has to be kept or shared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from halver.learning.features.tokens import tokens

COLUMNS = 2**18
LONGEST_TEXT = 50_000
"""Characters past this many are not read, so that one huge document costs no more than a few."""

_GRAM = 4
_MIXER = 0x9E3779B97F4A7C15  # Fibonacci hashing


class Terms(NamedTuple):
    """One matrix for each kind of term, with a row for each text."""

    stems: csr_array
    grams: csr_array
    """Runs of four characters within a word."""
    pairs: csr_array
    """Neighbouring stems."""


def count_terms(texts: Sequence[str], language: str) -> Terms:
    # The placeholder gives a text without words unit length too, as the strategies assume.
    return count_words([tokens(text[:LONGEST_TEXT]) or [""] for text in texts], language)


def count_words(documents: Sequence[Sequence[str]], language: str) -> Terms:
    """Each distinct word is stemmed and hashed once, and the rest is matrix algebra."""
    distinct, words = _numbered(chain.from_iterable(documents))
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(each) for each in documents])
    stems = stem_columns(distinct, language)[words]
    grams = _tally(rows, words, (len(documents), len(distinct))) @ _grams(distinct)
    grams = _sorted(grams)  # sums then come out the same, whichever texts share the chunk

    # A first word is paired with the start of the text, so that every text has a pair.
    before = np.where(np.diff(rows, prepend=-1) == 0, np.roll(stems, 1), COLUMNS)
    shape = len(documents), COLUMNS
    return Terms(
        _tally(rows, stems, shape), grams, _tally(rows, pair_columns(before, stems), shape)
    )


def stem_columns(words: list[str], language: str) -> NDArray[np.int32]:
    try:
        stems = Stemmer.Stemmer(language, 0).stemWords(words)
    except KeyError:  # Snowball has no rules for this language
        stems = words
    return _hashed(stems)


def pair_columns(first: NDArray[np.int32], second: NDArray[np.int32]) -> NDArray[np.int32]:
    mixed = (first.astype(np.uint64) * COLUMNS + second.astype(np.uint64)) * np.uint64(_MIXER)
    return ((mixed >> np.uint64(40)) % COLUMNS).astype(np.int32)


def _numbered(terms: Iterable[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct terms, and each term's place among them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, terms), np.int32)
    return list(numbers), places


def _grams(words: list[str]) -> csr_array:
    """A row for each word."""
    marked = [f" {word} " for word in words]
    counts = [max(1, len(word) - _GRAM + 1) for word in marked]
    pairs = zip(marked, counts, strict=True)
    distinct, grams = _numbered([word[at : at + _GRAM] for word, n in pairs for at in range(n)])
    rows = np.repeat(np.arange(len(words), dtype=np.int32), counts)
    return _tally(rows, _hashed(distinct)[grams], (len(words), COLUMNS))


def _hashed(terms: list[str]) -> NDArray[np.int32]:
    """The columns that scikit-learn's `FeatureHasher` gives, without its cost for each row."""
    from sklearn.utils import murmurhash3_32  # slow to import

    hashes = np.fromiter(map(murmurhash3_32, terms), np.int64, len(terms))
    return (np.abs(hashes) % COLUMNS).astype(np.int32)


def _sorted(matrix: csr_array) -> csr_array:
    # Turning it over twice sorts in linear time, but visits every column.
    return matrix.tocsc().tocsr() if matrix.nnz > COLUMNS else matrix.sorted_indices()


def _tally(
    rows: NDArray[np.int32], columns: NDArray[np.int32], shape: tuple[int, int]
) -> csr_array:
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)
