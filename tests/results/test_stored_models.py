"""A stored model keeps its scores, or says why it cannot."""

import io
import json
import shutil

import huggingface_hub.constants
import numpy as np
import pytest
from sqlalchemy import update

from halver.errors import UserError
from halver.learning.embeddings import download
from halver.learning.embeddings.embedder import Embedder
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.text_model import TextModel
from halver.results import text_models
from halver.selection import embedders
from halver.settings import Settings
from halver.store.audits import Audit
from halver.workspace import Workspace
from tests.support import audits
from tests.support.corpus import is_oil, stories
from tests.support.embedding_model import write_model

pytestmark = pytest.mark.backend("sqlite")

NEW = stories(12, seed=1)


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "embedder", seed=0)


@pytest.fixture
def settings(backend, tmp_path, folder):
    return Settings(data_dir=tmp_path / "data", embeddings=str(folder))


def embed(study):
    features = study.workspace.features
    while due := features.files(study.project).due():
        features.make(study.project, due[0])


def restart(study):
    embedders.unload()
    study.workspace = Workspace(study.workspace.settings)


@pytest.fixture
def audited(study):
    embed(study.add_texts(stories(60)))
    for position in range(24):
        study.answer(position, is_oil(position))
    audits.start(study, 36)
    audits.answer_sample(study)
    return study


def model(study, audit=None):
    return text_models.of_question(study.workspace, study.question, audit)


def scores(content):
    return TextModel.load(io.BytesIO(content)).predict(NEW).scores


def as_version_1(content):
    arrays, file = dict(np.load(io.BytesIO(content))), io.BytesIO()
    about = json.loads(str(arrays["about"]))
    about |= {"version": 1, "embedding_model": about.pop("embedding")["name"]}
    del about["text_columns"]
    np.savez(file, **arrays | {"about": np.array(json.dumps(about))})
    return file.getvalue()


@pytest.mark.parametrize(("version", "dimensions"), [(2, 8), (1, 8), (1, 5)])
def test_an_audit_refuses_another_model_of_the_same_name(audited, folder, version, dimensions):
    before = model(audited, 1)
    expected = before.predict(NEW).scores
    if version == 1:
        with audited.database.write() as session:
            session.execute(update(Audit).values(model_file=as_version_1(before.to_bytes())))
    write_model(folder, seed=1, dimensions=dimensions)
    restart(audited)
    with pytest.raises(UserError, match="is not the one"):
        model(audited, 1)

    write_model(folder, seed=0)
    assert model(audited, 1).predict(NEW).scores == pytest.approx(expected)
    assert model(audited, 1).about.text_columns == [["text"]]


def test_a_model_file_refuses_another_model_of_the_same_name(audited, folder):
    content = model(audited).to_bytes()
    write_model(folder, seed=1)
    with pytest.raises(UserError, match="is not the one"):
        scores(content)


def test_other_defaults_change_no_stored_model(audited, folder, monkeypatch):
    before = model(audited, 1)
    content, expected = before.to_bytes(), before.predict(NEW).scores
    vectors = Embedder(download.fetch_model(str(folder))).embed(NEW)
    for change in ({"prefix": "oil "}, {"pooling": "cls"}, {"token_limit": 2}):
        for module in (download, embedders):
            other = EmbeddingRecipe(name=str(folder), **change)
            monkeypatch.setattr(module, "default_recipe", lambda _, other=other: other)
        restart(audited)
        assert not np.allclose(Embedder(download.fetch_model(str(folder))).embed(NEW), vectors)
        assert scores(content) == pytest.approx(expected)
        assert scores(as_version_1(content)) == pytest.approx(expected)
        assert model(audited, 1).predict(NEW).scores == pytest.approx(expected)


def test_a_cache_never_mixes_two_models(study, folder):
    texts = stories(520)  # more than one piece of vectors
    embed(study.add_texts(texts[:510]))
    write_model(folder, seed=1)
    restart(study)
    study.add_rows([("id", "text"), *enumerate(texts[510:], 510)])
    embed(study)

    cached = study.workspace.features.load(study.project)
    vectors = Embedder(download.fetch_model(str(folder))).embed(texts)
    expected = cached.featurizer.transform(texts, vectors).dense["embedding"]
    np.testing.assert_allclose(cached.features.dense["embedding"], expected, atol=1e-4)


def test_a_machine_without_the_model_still_uses_the_cache(audited, folder):
    shutil.rmtree(folder)
    restart(audited)
    assert "embedding" in model(audited).svms[0].weights


def test_a_recipe_keeps_its_revision_when_the_hub_moves_on(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    repository, found = tmp_path / "models--our--model", []
    (repository / "refs").mkdir(parents=True)
    for seed, revision in enumerate(["a" * 40, "b" * 40]):
        write_model(repository / "snapshots" / revision, seed)
        (repository / "refs" / "main").write_text(revision)
        found.append(download.fetch_model("our/model", may_download=False))
    assert [files.recipe.revision for files in found] == ["a" * 40, "b" * 40]
    assert download.fetch_model(found[0].recipe, may_download=False) == found[0]
