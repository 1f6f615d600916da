"""Fits SVMs to more labels than a dense matrix can hold, from the features themselves."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array, hstack

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.dual import Product, solve_iteratively
from halver.learning.svm.kernels import Kernel
from halver.learning.svm.linear_model import LinearModel

_WIDEST_BLOCK = 64


def solve_on_features(
    labelled: Kernel, bias: float, signs: Floats, nu: Floats, targets: Floats, start: Floats
) -> Floats:
    """α, given the kernel of the labelled documents alone."""
    everything = np.arange(len(signs))

    def times_q(alpha: Floats) -> Floats:
        weights = alpha * signs
        scores = labelled.combine(everything, weights) + bias * float(weights.sum())
        return np.asarray(signs * scores + nu * alpha)

    # The bias and the topics hold Q's few large eigenvalues. Taking the rest of Q as diagonal
    # leaves a matrix that Woodbury's identity inverts cheaply.
    narrow, rest = [np.full((len(signs), 1), bias**0.5)], 1.0
    if isinstance(labelled, BlockKernel):
        for name, block in labelled.features.dense.items():
            if block.shape[1] <= _WIDEST_BLOCK:
                narrow.append(labelled.shares[name] ** 0.5 * block)
                rest -= labelled.shares[name]
    factor, diagonal = signs[:, None] * np.hstack(narrow), nu + rest

    def divide(support: Flags) -> Product:
        scale = support / diagonal
        scaled = scale[:, None] * factor
        inner = cho_factor(np.eye(factor.shape[1]) + factor.T @ scaled, check_finite=False)
        return lambda v: scale * v - scaled @ cho_solve(inner, v @ scaled, check_finite=False)

    return solve_iteratively(times_q, divide, targets, start)


def solve_for_many_classes(
    labelled: BlockKernel, labels: Rows, bias: float, nu: Floats
) -> list[LinearModel]:
    """Each class against the rest, in sorted order. LIBLINEAR is far quicker at that."""
    from sklearn.svm import LinearSVC  # slow to import

    scales = {name: share**0.5 for name, share in labelled.shares.items()}
    blocks = {name: csr_array(labelled.features.blocks[name]) for name in scales}
    used = {name: np.unique(block.indices) for name, block in blocks.items()}
    features = hstack([scales[name] * blocks[name][:, used[name]] for name in scales], "csr")
    scaling = bias**0.5 or 1
    svm = LinearSVC(
        dual=True, tol=1e-3, fit_intercept=bias > 0, intercept_scaling=scaling, random_state=0
    ).fit(features, labels, sample_weight=1 / (2 * nu))

    ends, models = np.cumsum([len(columns) for columns in used.values()])[:-1], []
    for line, intercept in zip(svm.coef_, svm.intercept_ + np.zeros(len(svm.coef_)), strict=True):
        weights = {name: np.zeros(blocks[name].shape[1], dtype=np.float32) for name in scales}
        for name, part in zip(scales, np.split(line, ends), strict=True):
            weights[name][used[name]] = scales[name] * part
        models.append(LinearModel(weights, float(intercept)))
    return models
