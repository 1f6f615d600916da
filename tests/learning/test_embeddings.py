import huggingface_hub
import numpy as np
import pytest

from halver.learning.corpus import featurize
from halver.learning.description import description_prior
from halver.learning.embeddings.choice import ENGLISH_MODEL, MULTILINGUAL_MODEL, choose_model
from halver.learning.embeddings.download import ModelUnavailableError, fetch_model
from halver.learning.embeddings.embedder import Embedder

TEXTS = ["The food was delicious.", "A very tasty meal!", "Oil prices fell sharply on Monday."]


@pytest.fixture(scope="module")
def english(real_embedder):
    return real_embedder(ENGLISH_MODEL)


@pytest.fixture
def offline(monkeypatch):
    """The names that the hub was asked about, to no avail."""
    asked = []

    def refuse(name, *_, **__):
        asked.append(name)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "model_info", refuse)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    return asked


@pytest.mark.parametrize(
    ("language", "setting", "expected"),
    [
        ("en", None, ENGLISH_MODEL),
        ("de", "", MULTILINGUAL_MODEL),
        ("mul", None, MULTILINGUAL_MODEL),
        ("en", "OFF", None),
        ("de", ENGLISH_MODEL, None),
        ("de", "our/model", "our/model"),
    ],
)
def test_choice(language, setting, expected):
    assert choose_model(language, setting) == expected


def test_texts_that_mean_the_same_lie_close(english):
    food, meal, oil = english.embed(TEXTS)
    assert food @ meal > food @ oil + 0.1


def test_the_multilingual_model_sees_through_the_language(real_embedder):
    texts = [TEXTS[0], "Das Essen war lecker.", "饭很好吃。", TEXTS[2]]
    food, german, chinese, oil = real_embedder(MULTILINGUAL_MODEL).embed(texts)
    assert min(food @ german, food @ chinese) > 0.7
    assert food @ oil < 0.2


def test_a_vector_does_not_depend_on_its_batch(english):
    together = english.embed([TEXTS[0], "", "word " * 10_000, "\ud800\0"])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert list(together[0]) == list(english.embed(TEXTS[:1])[0])
    assert english.embed([]).shape == (0, together.shape[1])


def test_a_description_finds_texts_that_share_no_word_with_it(english):
    corpus = featurize([*TEXTS, "The striker scored twice in the final."], ENGLISH_MODEL)
    fit = description_prior("soccer", "classify", corpus.featurizer, corpus.features, english.embed)
    assert fit.scores.argmax() == 3


def test_a_downloaded_model_needs_no_network(english, offline):
    assert fetch_model(ENGLISH_MODEL).network.is_file()
    assert not offline


def test_a_folder_serves_as_a_model(english, offline, tmp_path):
    files = fetch_model(ENGLISH_MODEL)
    (tmp_path / "model.onnx").symlink_to(files.network)
    (tmp_path / "tokenizer.json").symlink_to(files.tokenizer)
    mean = Embedder(fetch_model(str(tmp_path))).embed([f"query: {text}" for text in TEXTS])
    assert (mean == english.embed(TEXTS)).all()


@pytest.mark.parametrize("name", ["nobody/no-such-model", "/no/such/folder"])
def test_a_missing_model_is_a_plain_error_when_offline(offline, name):
    with pytest.raises(ModelUnavailableError, match="could not be downloaded"):
        fetch_model(name)


@pytest.mark.parametrize(
    ("network", "message"),
    [("notes.txt", "needs a"), ("model.onnx", "be read"), ("model.safetensors", "be converted")],
)
def test_a_damaged_folder_is_a_plain_error(tmp_path, network, message):
    for file in (network, "tokenizer.json", "config.json"):
        (tmp_path / file).write_text("{}")
    with pytest.raises(ModelUnavailableError, match=message):
        Embedder(fetch_model(str(tmp_path)))


def test_the_end_of_a_long_text_counts_unless_the_recipe_is_an_older_one(english):
    start = "We went out in the evening and sat down by the window. " * 15
    texts = [start + TEXTS[0] * 10, start + TEXTS[2] * 10]
    meal, oil = english.embed(texts) @ english.embed([TEXTS[1]])[0]
    assert meal > oil
    older = Embedder(fetch_model(english.recipe.model_copy(update={"reads_end": False})))
    assert np.array_equal(*older.embed(texts))
    assert np.array_equal(older.embed(TEXTS), english.embed(TEXTS))
