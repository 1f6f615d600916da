import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from halver.errors import UserError
from halver.simulation import Documents, kernels
from halver.simulation.kernels import KERNELS, precomputed
from tests.simulation.stories import DOCUMENTS

ALL = np.arange(len(DOCUMENTS))


@pytest.mark.parametrize(
    ("name", "parameter", "theirs"),
    [
        ("polynomial", 3, {"degree": 3, "gamma": 1, "coef0": 1}),
        ("rbf", 0.7, {"gamma": 0.7}),
        ("sigmoid", 0.7, {"gamma": 0.7, "coef0": 0}),
    ],
)
def test_kernel_is_scikit_learns_normalised(name, parameter, theirs):
    raw = pairwise_kernels(DOCUMENTS.kernel("stems").features, metric=name, **theirs)
    expected = raw / np.sqrt(np.outer(raw.diagonal(), raw.diagonal()))
    np.testing.assert_allclose(DOCUMENTS.kernel("stems", name, parameter).gram(ALL, ALL), expected)


def test_string_kernel_counts_shared_substrings():
    kernel = Documents(["abab", "BAB", "x"]).kernel(name="string", parameter=2)
    # ab ab ba against ba ab, and a text that is shorter than a substring.
    assert kernel.gram(np.arange(3), np.array([0]))[:, 0] == pytest.approx([1, 3 / 10**0.5, 0])
    assert kernel.diagonal == pytest.approx(1)


def test_stems_join_a_words_forms_and_drop_stop_words():
    kernel = Documents(["Interest rates", "the interested rate 12", "of the", "oil"]).kernel(
        "stems"
    )
    assert kernel.gram(np.arange(4), np.array([0]))[:, 0] == pytest.approx([1, 1, 0, 0])
    assert kernel.diagonal == pytest.approx(1)


@pytest.mark.parametrize("support", [[7, 2], list(range(30, 0, -1))])
@pytest.mark.parametrize("name", KERNELS)
def test_every_way_of_asking_a_kernel_agrees(name, support):
    whole, rows = DOCUMENTS.kernel("stems", name), ALL[::-4]
    matrix, weights = whole.gram(rows, rows), np.linspace(-1, 2, len(support))
    for kernel in (whole.subset(rows), precomputed(whole).subset(rows)):
        assert kernel.diagonal == pytest.approx(1)
        assert kernel.combine(np.array(support), weights) == pytest.approx(
            matrix[:, support] @ weights
        )


def test_scores_from_very_many_support_vectors_add_up():
    kernel, repeats = DOCUMENTS.kernel("stems", "rbf"), 200  # five million entries
    scores = kernel.combine(np.tile(ALL, repeats), np.ones(len(ALL) * repeats))
    assert scores == pytest.approx(repeats * kernel.gram(ALL, ALL).sum(axis=1))


def test_sigmoid_is_made_positive_by_its_diagonal_alone():
    kernel = DOCUMENTS.kernel("stems", "sigmoid", 2)
    before, after = kernel.gram(ALL, ALL), precomputed(kernel, definite=False).gram(ALL, ALL)
    lowest = np.linalg.eigvalsh(before)[0]
    assert lowest < -0.1
    np.testing.assert_allclose(after, before - lowest * np.eye(len(ALL)))


def test_large_pool_is_not_held_as_a_matrix(monkeypatch):
    monkeypatch.setattr(kernels, "LARGEST_PRECOMPUTED", 50)
    monkeypatch.setattr(kernels, "LARGEST_INDEFINITE", 50)
    kernel = DOCUMENTS.kernel("stems", "rbf")
    assert precomputed(kernel) is kernel
    with pytest.raises(UserError, match="at most 50"):
        precomputed(kernel, definite=False)
