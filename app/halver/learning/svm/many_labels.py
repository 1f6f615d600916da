"""Fits the SVM to more labels than its dense matrix can hold, from the features themselves."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from halver.learning.arrays import Flags, Floats
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.dual import Product, solve_iteratively
from halver.learning.svm.kernels import Kernel

_WIDEST_BLOCK = 64


def solve_on_features(
    labelled: Kernel, signs: Floats, bias: float, nu: Floats, start: Floats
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

    return solve_iteratively(times_q, divide, start)
