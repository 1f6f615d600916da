import pytest

from halver.learning.corpus import featurize
from halver.learning.embeddings.choice import ENGLISH_MODEL
from halver.learning.explanation import explain
from halver.learning.features.tokens import placed_tokens, tokens
from halver.learning.goals import GOALS, kernel_for
from halver.learning.top_words import Vocabulary
from tests.support.problems import fit_svm


def model_of(corpus, labels, goal="classify"):
    kernel, settings = kernel_for(corpus.features, goal)
    return fit_svm(kernel, labels, settings).linear()


def extremes(text, pulls):
    """The words that pull hardest towards − and towards +."""
    lowest, *_, highest = sorted(pulls, key=lambda pull: pull.strength)
    assert lowest.strength < 0 < highest.strength
    return text[lowest.start : lowest.end], text[highest.start : highest.end]


def test_placed_tokens_are_the_tokens():
    text = "Straße, cafe\u0301 C++ 好吃的KFC 😀"
    assert [token for token, _ in placed_tokens(text)] == tokens(text)


@pytest.mark.parametrize("goal", GOALS)
def test_spans_point_at_the_telling_words(story_corpus, goal):
    model = model_of(story_corpus, {row: row % 4 == 0 for row in range(80) if row % 4 < 2}, goal)
    text = "😀 Große ﬁrms said: the WHEAT report, and Refineries today"
    pulls = explain(text, story_corpus.featurizer, model)
    assert extremes(text, pulls) == ("WHEAT", "Refineries")
    assert pulls == sorted(pulls)
    assert len(explain(text, story_corpus.featurizer, model, limit=1)) == 1
    assert explain(" ?", story_corpus.featurizer, model) == []


def test_text_without_spaces_is_explained_by_the_character():
    corpus = featurize(["饭很香", "菜很香", "饭很臭", "菜很臭"])
    model = model_of(corpus, {0: True, 1: True, 2: False, 3: False})
    text = "汤香，鱼臭"
    assert extremes(text, explain(text, corpus.featurizer, model)) == ("臭", "香")


def test_embeddings_explain_words_that_no_label_holds(stories, real_embedder):
    embedder = real_embedder(ENGLISH_MODEL)
    corpus = featurize(stories[:24], ENGLISH_MODEL)
    model = model_of(corpus, {row: row % 4 == 0 for row in range(24) if row % 4 in (0, 3)})
    text = "some gasoline was near some soccer"
    pulls = explain(text, corpus.featurizer, model, embedder.embed)
    assert extremes(text, pulls) == ("soccer", "gasoline")


@pytest.mark.parametrize(("short", "common"), [("an", "which"), ("zu", "nicht"), ("и", "что")])
def test_numbers_and_fillers_are_left_out(stories, short, common):
    # They happen to stand in the labelled + alone, and otherwise in texts of every subject.
    fillers = f" {short} {common} 53"
    texts = [
        text + fillers * (row % 4 == 0 if row < 16 else row % 3 == 0)
        for row, text in enumerate(stories)
    ]
    corpus = featurize(texts)
    model = model_of(corpus, {row: row % 4 == 0 for row in range(16)})
    vocabulary = Vocabulary(texts, corpus.featurizer, corpus.features)
    best = {word for word, _ in vocabulary.strongest(vocabulary.pulls(model), 10)}
    assert "oil" in best
    assert best.isdisjoint(fillers.split())
    text = f"oil{fillers}"
    assert len(explain(text, corpus.featurizer, model)) > 1
    assert [pull[:2] for pull in explain(text, corpus.featurizer, model, pool=corpus.features)] == [
        (0, 3)
    ]
