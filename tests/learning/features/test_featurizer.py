import io

import numpy as np
import pytest

from halver.learning.corpus import text_kernel
from halver.learning.features.blocks import Features
from halver.learning.features.featurizer import SAMPLE_SIZE, Featurizer, sample_rows
from halver.learning.features.language import MIXED, detect_language
from halver.learning.features.neighbours import smooth, unit_length
from halver.learning.features.terms import count_terms
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from tests.support.features import stack

ENGLISH = ["The price of oil rose again this week.", "Farmers expect a very good harvest."]
GERMAN = ["Der Ölpreis ist diese Woche wieder gestiegen.", "Die Bauern erwarten eine gute Ernte."]
CHINESE = ["送餐很快，味道也很好。", "等了两个小时，饭都凉了。"]


def through_a_file(arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    file.seek(0)
    return np.load(file, allow_pickle=False)


def assert_same(left, right):
    left, right = left.to_arrays(), right.to_arrays()
    assert left.keys() == right.keys()
    for name in left:
        assert left[name].dtype == right[name].dtype
        np.testing.assert_allclose(left[name], right[name], atol=1e-5)


@pytest.fixture(scope="module")
def vectors(stories):
    return unit_length(np.random.default_rng(0).normal(size=(len(stories), 8)))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (ENGLISH, "en"),
        (GERMAN, "de"),
        (CHINESE, "zh"),
        (ENGLISH * 2 + GERMAN, MIXED),
        (["", "12"], MIXED),
    ],
)
def test_language(texts, expected):
    assert detect_language(texts) == expected


@pytest.mark.parametrize(("language", "shared"), [("de", 1), ("en", 0), ("zh", 0)])
def test_stems_follow_the_language(language, shared):
    stems = count_terms(["Häuser", "Haus"], language).stems
    assert (stems @ stems.T)[0, 1] == shared


def test_word_order_shows_in_the_pairs_alone():
    terms = count_terms(["dog bites man", "man bites dog"], "en")
    assert [(block[[0]] != block[[1]]).nnz for block in terms] == [0, 0, 6]


def test_the_sample_is_capped_and_always_the_same():
    rows = sample_rows(10**6)
    assert len(set(rows)) == SAMPLE_SIZE
    assert rows.max() > 900_000
    assert list(rows) == list(sample_rows(10**6))
    assert list(sample_rows(3)) == [0, 1, 2]


def test_chunks_stack_into_the_features_of_the_whole(stories, story_corpus, vectors):
    featurizer = story_corpus.featurizer.with_embeddings(vectors)
    parts = slice(0, 1), slice(1, 1), slice(1, 100), slice(100, None)
    chunks = [featurizer.transform(stories[part], vectors[part]) for part in parts]
    assert_same(stack(chunks), featurizer.transform(stories, vectors))


def test_featurizer_and_features_survive_a_file_without_text(stories, story_corpus, vectors):
    featurizer = story_corpus.featurizer.with_embeddings(vectors)
    features = featurizer.transform(stories, vectors)
    stored = through_a_file(featurizer.to_arrays())
    assert [name for name in stored if stored[name].dtype.kind not in "if"] == ["language"]
    assert_same(Featurizer.from_arrays(stored).transform(stories, vectors), features)
    assert_same(Features.from_arrays(through_a_file(features.to_arrays())), features)


def test_another_versions_featurizer_is_refused(story_corpus):
    with pytest.raises(ValueError, match="another version"):
        Featurizer.from_arrays(story_corpus.featurizer.to_arrays() | {"version": np.array(1)})


def test_embeddings_must_match_the_featurizer_and_the_texts(story_corpus, vectors):
    with_embeddings = story_corpus.featurizer.with_embeddings(vectors)
    for featurizer, given in [
        (story_corpus.featurizer, vectors[:1]),
        (with_embeddings, None),
        (with_embeddings, vectors[:2]),
    ]:
        with pytest.raises(ValueError, match="embedding"):
            featurizer.transform(["oil"], given)


def test_features_take_four_bytes_a_number(story_corpus):
    stacked = stack([story_corpus.features] * 2)
    arrays = stacked.to_arrays()
    assert {arrays[name].itemsize for name in arrays if not name.endswith(".squared")} == {4}
    assert stacked.sparse["stems"].indices.itemsize == 4


def test_smoothing_tightens_clusters():
    sides = np.arange(400) % 2
    points = unit_length(np.eye(16)[sides] + np.random.default_rng(0).normal(0, 0.2, (400, 16)))
    smoothed = smooth(points, points)
    assert smoothed[::2].var(axis=0).sum() < 0.8 * points[::2].var(axis=0).sum()
    assert list(smoothed[:, :2].argmax(axis=1)) == list(sides)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize(
    "texts",
    [["oil", "wheat", "bank"], ["", " ", "?!"], ["same text"] * 50, [*CHINESE, "\ud800\0 😀"]],
    ids=["unrelated", "blank", "identical", "odd"],
)
def test_degenerate_corpora_can_be_labelled(texts, goal):
    kernel, settings = text_kernel(texts, goal)
    assert kernel.diagonal == pytest.approx(1, abs=1e-5)
    learner = Learner(Pool(kernel), settings)
    learner.teach([Label(0, True), Label(1, False)])
    assert np.isfinite(learner.svm.scores).all()
    for choice in STRATEGIES.values():
        assert learner.choose(choice.strategy)[0] >= 2


def test_shared_words_draw_unrelated_embeddings_together(stories, story_corpus):
    noise = unit_length(np.random.default_rng(0).normal(size=(240, 384)).astype(np.float32))
    featurizer = story_corpus.featurizer.with_embeddings(noise)
    block = featurizer.transform(stories, noise).dense["embedding"]
    assert (block[:120:4] @ block[120::4].T).mean() > (block[::4] @ block[1::4].T).mean() + 0.05


def test_a_stored_featurizer_of_version_2_smooths_as_it_did(stories, story_corpus, vectors):
    arrays = story_corpus.featurizer.with_embeddings(vectors).to_arrays()
    del arrays["smoothed_anchors"]
    stored = Featurizer.from_arrays(arrays | {"version": np.array(2)})
    expected = smooth(stored.centre(vectors), arrays["embedding_anchors"])
    assert np.array_equal(stored.transform(stories, vectors).dense["embedding"], expected)
