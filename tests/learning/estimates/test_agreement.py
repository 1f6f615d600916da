import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from halver.learning.estimates.agreement import krippendorff_alpha, pairwise_kappa


def study(rng, people, documents, shares, care, missing=0.0):
    """People × documents. Each answer is the truth or else a guess, so agreement is `care`²."""
    shape = people, documents
    truth, guesses = (rng.choice(len(shares), size, p=shares) for size in (documents, shape))
    table = np.where(rng.random(shape) < care, truth, guesses)
    return np.where(rng.random(shape) < missing, np.nan, table)


def answers_of(table):
    return {
        document: {person: str(code) for person, code in enumerate(codes) if not np.isnan(code)}
        for document, codes in enumerate(table.T)
    }


def of_two(answers):
    return pairwise_kappa(answers).get((0, 1))


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.1], [0.1] * 10])
@pytest.mark.parametrize("missing", [0, 0.5])
def test_values_equal_the_reference_libraries(shares, missing):
    table = study(np.random.default_rng(0), 4, 150, shares, 0.8, missing)
    answered = ~np.isnan(table)
    alpha = krippendorff_alpha(answers_of(table))
    assert alpha.value == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    assert alpha.documents == (answered.sum(axis=0) >= 2).sum()
    kappas = pairwise_kappa(answers_of(table))
    assert list(kappas) == [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
    for pair, kappa in kappas.items():
        shared = answered[list(pair)].all(axis=0)
        assert kappa.value == pytest.approx(cohen_kappa_score(*table[list(pair)][:, shared]))
        assert kappa.documents == shared.sum()


@pytest.mark.parametrize(("measure", "people"), [(krippendorff_alpha, 3), (of_two, 2)])
@pytest.mark.parametrize(
    ("documents", "shares", "care"),
    [(12, [0.5, 0.5], 0.95), (60, [0.9, 0.1], 0.8), (200, [0.25] * 4, 0.7)],
)
def test_intervals_hold_the_true_agreement(measure, people, documents, shares, care):
    rng = np.random.default_rng(1)
    found = [measure(answers_of(study(rng, people, documents, shares, care))) for _ in range(200)]
    holds = np.mean([each.low <= care**2 <= each.high for each in found if each])
    assert 0.91 <= holds <= (0.985 if documents >= 200 else 1)


@pytest.mark.parametrize("measure", [krippendorff_alpha, of_two])
def test_perfect_agreement_grows_certain_only_with_many_documents(measure):
    few, some, many = (measure(answers_of(np.tile([0, 1], (2, n)))) for n in (2, 15, 500))
    assert few.value == few.high == many.value == many.high == 1
    assert few.low < 0.4 < 0.7 < some.low < 0.98 < many.low < 1


@pytest.mark.parametrize("measure", [krippendorff_alpha, of_two])
def test_constant_disagreement_stays_within_its_interval(measure):
    estimate = measure(answers_of(np.tile([[0, 1], [1, 0]], 10)))
    assert -1 <= estimate.low <= estimate.value <= estimate.high < 0


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {1: {}, 2: {"ann": "+"}, 3: {"bo": "−"}},
        {1: {"ann": "+", "bo": "+"}, 2: {"ann": "+", "bo": "+"}, 3: {"ann": "−"}},
    ],
)
def test_agreement_is_undefined_without_two_classes_to_compare(answers):
    assert krippendorff_alpha(answers) is None
    assert pairwise_kappa(answers) == {}


def test_pairs_who_share_nothing_are_left_out():
    answers = {"x": {"cy": "+", "bo": "−"}, "y": {"bo": "+", "ann": "−"}}
    assert list(pairwise_kappa(answers)) == [("ann", "bo"), ("bo", "cy")]
