"""Latent semantic analysis: terms that keep the same company count as alike."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from halver.learning.arrays import Arrays, Vectors
from halver.learning.features.neighbours import unit_length

TOPICS = 48


def fit_topics(blocks: Mapping[str, csr_array]) -> Arrays:
    from sklearn.utils.extmath import randomized_svd  # slow to import

    terms = _terms(blocks)
    shared = np.flatnonzero(np.bincount(terms.indices) > 1)
    # A small corpus has fewer topics than columns, and the rest stay zero.
    axes = np.zeros((len(shared), TOPICS), dtype=np.float32)
    if len(shared):
        with threadpool_limits(1):  # on matrices this narrow, threads mostly wait for each other
            _, strengths, found = randomized_svd(
                terms[:, shared], TOPICS + 1, n_iter=4, random_state=0
            )
        found = found[strengths > 1e-3 * strengths[0]][1:]  # the first is what all texts share
        axes[:, : len(found)] = found.T
    return {"topic_terms": shared, "topic_axes": axes}


def project(blocks: Mapping[str, csr_array], fitted: Arrays) -> Vectors:
    return unit_length(_terms(blocks)[:, fitted["topic_terms"]] @ fitted["topic_axes"])


def _terms(blocks: Mapping[str, csr_array]) -> csr_array:
    return hstack([blocks["stems"], blocks["grams"]], format="csr")
