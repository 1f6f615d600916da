"""Each model is run as its makers say, or not at all."""

import json

import numpy as np
import pytest

from halver.learning.embeddings.choice import ENGLISH_MODEL, MULTILINGUAL_MODEL, default_recipe
from halver.learning.embeddings.download import ModelUnavailableError, fetch_model
from halver.learning.embeddings.embedder import Embedder
from halver.learning.embeddings.recipe import EmbeddingRecipe
from tests.support.embedding_model import write_model

POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
LONG = "Oil prices fell sharply on Monday. " * 16 + "The food was delicious. " * 40


@pytest.mark.parametrize(
    ("name", "text", "thousandths"),
    [
        (ENGLISH_MODEL, "The food was delicious.", [-65, 31, 19, -23, -51, 27, 71, -110, 1, 82]),
        (ENGLISH_MODEL, LONG, [-83, 54, 26, 45, -46, 38, 30, -41, 4, 54]),
        (
            MULTILINGUAL_MODEL,
            "Das Essen war lecker.",
            [41, -34, 0, 27, -74, -17, 59, -48, -60, -57],
        ),
    ],
    ids=["english", "long", "multilingual"],
)
def test_the_defaults_give_the_reference_vectors(real_embedder, name, text, thousandths):
    """From sentence-transformers 6.3.0, at 128 tokens. Without its prefix, e5 is 21 off."""
    assert real_embedder(name).recipe == default_recipe(name)
    embedder = real_embedder(default_recipe(name).model_copy(update={"reads_end": False}))
    assert 1000 * embedder.embed([text])[0, :10] == pytest.approx(thousandths, abs=13)


def model(folder, files):
    (write_model(folder, seed=0) / "1_Pooling").mkdir()
    for name, content in files.items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return str(folder)


def vector(wanted, text):
    return Embedder(fetch_model(wanted)).embed([text])[0]


@pytest.mark.parametrize(
    ("name", "files", "words_that_count"),
    [
        ("ours", {POOLING: {"pooling_mode": "cls"}}, "oil"),
        ("ours", {POOLING: {"pooling_mode_cls_token": True, "pooling_mode_lasttoken": 0}}, "oil"),
        ("ours", {POOLING: {"pooling_mode": "lasttoken"}}, "rain"),
        ("ours", {POOLING: {"pooling_mode_lasttoken": True}}, "rain"),
        ("ours", {POOLING: {"pooling_mode": ["mean"]}}, "oil Bank rain"),
        ("bge-small-en", {}, "oil"),
        ("ours", {PROMPTS: {"prompts": {"query": "sugar ", "document": ""}}}, "oil Bank rain"),
        ("ours", {PROMPTS: {"prompts": {"document": "sugar "}}}, "sugar oil Bank rain"),
        (
            "ours",
            {PROMPTS: {"prompts": {"document": "week ", "Classification": "sugar "}}},
            "sugar oil Bank rain",
        ),
        (
            "ours",
            {PROMPTS: {"prompts": {"own": "sugar "}, "default_prompt_name": "own"}},
            "sugar oil Bank rain",
        ),
        ("multilingual-e5-base", {}, "query: oil Bank rain"),
        (
            "ours",
            {"sentence_bert_config.json": {"max_seq_length": 2, "do_lower_case": True}},
            "oil bank",
        ),
    ],
)
def test_a_model_is_run_as_its_files_say(tmp_path, name, files, words_that_count):
    expected = vector(model(tmp_path / "plain", {}), words_that_count)
    found = vector(model(tmp_path / name, files), "oil Bank rain")
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode": "max"}}, "it pools by max"),
        ({POOLING: {"pooling_mode": ["cls", "mean"]}}, "it pools by cls and mean"),
        ({"modules.json": [{"path": "2_Dense", "type": "models.Dense"}]}, "it has a Dense layer"),
        (
            {POOLING: {"include_prompt": False}, PROMPTS: {"prompts": {"document": "sugar "}}},
            "leaves its prompt out",
        ),
        ({POOLING: "{"}, "config.json is damaged"),
        ({POOLING: "[1]"}, "unknown form"),
    ],
)
def test_what_cannot_be_run_is_refused_with_the_cause(tmp_path, files, cause):
    with pytest.raises(ModelUnavailableError, match=f"cannot run .*{cause}"):
        fetch_model(model(tmp_path, files))


def test_a_model_file_of_version_1_is_run_as_it_was_made(tmp_path):
    files = {POOLING: {"pooling_mode": "cls"}, PROMPTS: {"prompts": {"document": "sugar "}}}
    named_only = EmbeddingRecipe(name=model(tmp_path / "e5-base", files))
    assert (vector(named_only, "oil rain") == vector(model(tmp_path, {}), "oil rain")).all()


def test_a_copy_of_a_default_is_run_as_the_default(real_embedder, tmp_path):
    expected = real_embedder(ENGLISH_MODEL).recipe
    copy = tmp_path / "copy"
    copy.symlink_to(fetch_model(ENGLISH_MODEL).tokenizer.parent)
    found = fetch_model(str(copy)).recipe
    assert found == expected.model_copy(update={"name": str(copy), "revision": None})


def test_threads_change_no_vector(real_embedder):
    texts = [LONG[:length] for length in range(0, 200, 10)]
    one, several = real_embedder(ENGLISH_MODEL), Embedder(fetch_model(ENGLISH_MODEL), threads=4)
    assert (one.embed(texts) == several.embed(texts)).all()
