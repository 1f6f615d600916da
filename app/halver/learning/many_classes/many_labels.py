"""One-against-rest on the features themselves, for more labels than a kernel matrix can hold."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack

from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.linear_model import LinearModel


def fit_on_features(
    kernel: BlockKernel, labels: Mapping[int, str], settings: SvmSettings
) -> dict[str, LinearModel]:
    """The same SVMs as `OneAgainstRest`, by coordinate descent. Classes come in sorted order."""
    from sklearn.svm import LinearSVC  # slow to import

    rows = np.array(sorted(labels), dtype=np.intp)
    classes, codes = np.unique([labels[row] for row in rows.tolist()], return_inverse=True)
    scales = {name: share**0.5 for name, share in kernel.shares.items()}
    blocks = {name: csr_array(kernel.features.blocks[name][rows]) for name in scales}
    used = {name: np.unique(block.indices) for name, block in blocks.items()}
    features = hstack([scales[name] * blocks[name][:, used[name]] for name in scales], "csr")
    svm = LinearSVC(
        C=1 / (2 * settings.nu),
        dual=True,
        tol=1e-3,
        fit_intercept=settings.bias > 0,
        intercept_scaling=settings.bias**0.5 or 1,
        random_state=0,
    ).fit(features, codes)
    lines = np.column_stack([svm.coef_, np.broadcast_to(svm.intercept_, len(svm.coef_))])
    if len(classes) == 2:  # scikit-learn fits only the second class's
        lines = np.vstack([-lines, lines])

    ends = np.cumsum([len(columns) for columns in used.values()])
    models = {}
    for label, line in zip(classes.tolist(), lines, strict=True):
        *parts, intercept = np.split(line, ends)
        weights = {name: np.zeros(blocks[name].shape[1], dtype=np.float32) for name in scales}
        for name, part in zip(scales, parts, strict=True):
            weights[name][used[name]] = scales[name] * part
        models[label] = LinearModel(weights, float(intercept[0]))
    return models
