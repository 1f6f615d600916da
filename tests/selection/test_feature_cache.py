import math
import shutil
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import update

from halver.cleanup import deleting
from halver.errors import ConflictError, UserError
from halver.projects import readiness
from halver.selection import feature_cache, feature_files, mapped_arrays
from halver.selection.feature_files import Piece, Stage
from halver.store.projects import Project
from halver.workspace import Workspace
from tests.support.corpus import is_oil, stories

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def cache(study, monkeypatch):
    monkeypatch.setattr(feature_files, "CHUNK_ROWS", 25)
    study.add_texts(stories(110)).workspace.features.build(study.project)
    return study.workspace.features


def test_the_pieces_load_as_the_features_of_the_whole(study, cache):
    loaded = cache.load(study.project)
    expected = loaded.featurizer.transform(stories(110)).to_arrays()
    assert len(cache.files(study.project).pieces(Stage.WORD_CHUNKS)) == 5
    for name, array in loaded.features.to_arrays().items():
        assert array.dtype == expected[name].dtype
        np.testing.assert_allclose(array, expected[name], atol=1e-5)


def test_large_features_are_mapped_and_give_the_same_scores(study, other_process, monkeypatch):
    study.add_texts(stories(8000)).workspace.features.build(study.project)
    for position in range(6):
        study.answer(position, is_oil(position))
    read = study.export()
    monkeypatch.setattr(mapped_arrays, "MAPPED_BYTES", 1000)
    cache = other_process.workspace.features
    tracemalloc.start()
    loaded = cache.load(study.project)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    own = sum(array.nbytes for array in loaded.featurizer.fitted.values())
    assert held - own < 0.1 * sum(a.nbytes for a in loaded.features.to_arrays().values())
    assert other_process.export() == read
    assert not list(cache.files(study.project).folder.glob("word-chunks*.npz"))


class LetterCounts:
    dimensions = 5

    def embed(self, texts):
        return np.array([[text.count(c) for c in "aeiou"] for text in texts], np.float32)


@pytest.fixture
def embedded(study, cache, monkeypatch):
    monkeypatch.setattr(feature_files, "choose_model", lambda *_: "letters")
    monkeypatch.setattr(feature_cache, "embedder_for", lambda _: LetterCounts())
    words = cache.load(study.project)
    while due := cache.files(study.project).due():
        cache.make(study.project, due[0])
    return words


def test_embeddings_join_the_words_that_are_in_memory(study, cache, embedded):
    loaded, texts = cache.load(study.project, embedded), stories(110)
    assert loaded.embedding_model == "letters"
    assert loaded.features.sparse["grams"] is embedded.features.sparse["grams"]
    expected = loaded.featurizer.transform(texts, LetterCounts().embed(texts)).to_arrays()
    for found in (loaded, cache.load(study.project)):
        for name, array in expected.items():
            np.testing.assert_allclose(found.features.to_arrays()[name], array, atol=1e-4)


def test_the_words_serve_while_a_damaged_embedding_is_made_again(study, cache, embedded):
    files = cache.files(study.project)
    (files.path(Piece(Stage.EMBEDDED)) / "embedding").write_bytes(b"")
    assert cache.load(study.project, embedded) is embedded
    assert files.due() == files.pieces(Stage.EMBEDDED_CHUNKS)
    cache.build(study.project, Stage.EMBEDDED)
    assert cache.load(study.project).features.dense["embedding"].shape == (110, 5)


@pytest.mark.parametrize("harm", ["flipped", "cut", "deleted"])
def test_a_damaged_array_is_never_used(study, cache, harm):
    files = cache.files(study.project)
    path = files.path(Piece(Stage.WORDS)) / "stems.indices"
    data = path.read_bytes()
    path.write_bytes(data[:-4] if harm == "cut" else b"\xff" * 4 + data[4:])
    if harm == "deleted":
        path.unlink()
    assert cache.load(study.project) is None
    assert files.due() == files.pieces(Stage.WORD_CHUNKS)


def test_a_piece_of_another_size_is_made_again(study, cache, monkeypatch):
    monkeypatch.setattr(feature_files, "CHUNK_ROWS", 50)
    assert cache.load(study.project) is None
    cache.build(study.project)
    assert len(cache.load(study.project).features) == 110


@pytest.mark.parametrize(
    ("size", "lengths"),
    [(1, [1]), (4001, [2001, 2000]), (13_000, [3250] * 4), (45_000, [10_000] * 4 + [5000])],
)
def test_a_corpus_is_cut_for_several_cores(study, size, lengths):
    project = study.add_texts(stories(2)).project
    project.document_count = size
    files = study.workspace.features.files(project)
    assert [len(files.rows(piece)) for piece in files.pieces(Stage.WORD_CHUNKS)] == lengths


def for_a_result(study):
    """As a command that has just started gets them."""
    return Workspace(study.workspace.settings).features.get(study.project, None, wait=True)


@pytest.mark.parametrize("loss", ["new documents", "deleted cache", "damaged piece"])
def test_a_result_waits_for_the_embeddings_that_a_project_has_had(study, cache, embedded, loss):
    files = cache.files(study.project)
    if loss == "new documents":
        study.add_rows([("text",), ("One more story.",)])
    elif loss == "deleted cache":
        shutil.rmtree(files.root)
    else:
        (files.path(Piece(Stage.EMBEDDED)) / "embedding").write_bytes(b"")
    assert cache.get(study.project, None, wait=False).embedding_model is None  # labelling goes on
    embeddings = for_a_result(study).features.dense["embedding"]
    assert embeddings.shape == (study.project.document_count, 5)


def test_a_server_refuses_a_result_while_many_embeddings_are_missing(study, cache, embedded):
    study.add_rows([("text",), *zip(stories(1500)[110:])])
    cache.build(study.project)
    server = Workspace(study.workspace.settings, is_server=True)
    with pytest.raises(ConflictError, match=r"being made again \(0% done\)"):
        server.features.get(study.project, None, wait=True)

    with study.database.write() as session:  # as in data of the first release
        session.execute(update(Project).values(had_embeddings=None))
    assert server.features.get(study.project, None, wait=True).embedding_model is None
    assert "verdicts come from words alone" in readiness.of_features(server, study.project).sentence


def test_picks_go_on_while_a_result_waits_for_embeddings(study, cache, embedded, monkeypatch):
    reached, go_on = threading.Event(), threading.Event()

    def slow_embedder(_):
        reached.set()
        go_on.wait()
        return LetterCounts()

    study.add_rows([("text",), ("One more story.",)])
    study.answer(0, "1")
    study.answer(1, "0")
    monkeypatch.setattr(feature_cache, "embedder_for", slow_embedder)
    with ThreadPoolExecutor() as threads:
        result = threads.submit(study.workspace.selection.model, study.question, True)
        try:
            assert reached.wait(120)
            assert threads.submit(study.task).result(120).labels_used == 2
        finally:
            go_on.set()
    assert result.result().corpus.representation.embedding_model == "letters"


def test_another_models_embeddings_are_deleted_once_the_new_ones_are_whole(
    study, cache, embedded, monkeypatch
):
    files = cache.files(study.project)
    old = [files.path(Piece(stage)) for stage in (Stage.VECTORS, Stage.EMBEDDED)]
    for model in (None, "other"):  # switched off, and not yet made
        monkeypatch.setattr(feature_files, "choose_model", lambda *_, model=model: model)
        cache.discard_all_but([study.project], math.inf)
        assert all(path.exists() for path in old)

    cache.build(study.project, Stage.EMBEDDED)
    cache.discard_all_but([study.project], math.inf)
    assert not any(path.exists() for path in [*old, old[0].parent])
    assert not any(map(cache.files(study.project).missing, set(Stage) - {Stage.SAMPLE}))


def test_a_project_that_never_had_embeddings_has_results_and_says_how(
    study, cache, monkeypatch, caplog
):
    monkeypatch.setattr(feature_files, "choose_model", lambda *_: "letters")
    assert for_a_result(study).embedding_model is None
    assert "words alone" in caplog.text


def test_without_the_model_only_a_project_known_to_need_it_is_refused(
    study, cache, embedded, monkeypatch
):
    def unavailable(_):
        raise UserError("No such model.")

    shutil.rmtree(cache.files(study.project).root)
    with monkeypatch.context() as offline:
        offline.setattr(feature_cache, "embedder_for", unavailable)
        with pytest.raises(ConflictError, match=r"No such model.*HALVER_EMBEDDINGS=off"):
            for_a_result(study)
        with study.database.write() as session:  # as in data of the first release
            session.execute(update(Project).values(had_embeddings=None))
        assert for_a_result(study).embedding_model is None
    assert for_a_result(study).embedding_model == "letters"


@pytest.mark.parametrize("stage", [Stage.FIT, Stage.WORD_CHUNKS, Stage.WORDS])
def test_a_piece_of_a_project_purged_meanwhile_ends_quietly_and_leaves_nothing(study, cache, stage):
    project = study.project
    with study.database.write() as session:
        deleting.delete_project(session, project)
    deleting.purge(study.workspace, project.id)
    assert not cache.make(project, Piece(stage))
    assert not cache.files(project).root.exists()
