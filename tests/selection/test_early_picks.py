"""A corpus of which only a part is embedded."""

import json
import os
import time

import numpy as np
import pytest

from halver import array_files
from halver.learning.embeddings.download import fetch_model
from halver.learning.embeddings.embedder import Embedder
from halver.projects import readiness
from halver.results.stopping import pick_history
from halver.selection import feature_cache
from halver.selection.feature_files import Stage
from halver.settings import Settings
from halver.workspace import Workspace
from tests.support.annotators import QUESTION
from tests.support.corpus import is_oil, stories
from tests.support.embedding_model import write_model
from tests.support.processes import eventually
from tests.support.study import Study

pytestmark = pytest.mark.backend("sqlite")

SIZE = 4600


@pytest.fixture
def settings(backend, tmp_path):
    """To this model, "kerosene" means "oil". No story holds that word."""
    folder = write_model(tmp_path / "model", seed=0, dimensions=64)
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    vocabulary["kerosene"] = vocabulary["oil"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return Settings(data_dir=tmp_path / "data", embeddings=str(folder))


@pytest.fixture
def large(study):
    study.add_texts(stories(SIZE)).workspace.features.build(study.project, Stage.DOWNLOAD)
    return study


def files(study):
    return study.workspace.features.files(study.project)


def make(study, count):
    """As the jobs would. Gives the documents that these pieces embedded."""
    pieces = files(study).due()[:count]
    for piece in pieces:
        study.workspace.features.make(study.project, piece)
    return {row for piece in pieces for row in files(study).rows(piece).tolist()}


def label_picks(study, count):
    picks = []
    for _ in range(count):
        picks.append(study.next())
        study.answer(picks[-1], is_oil(picks[-1]))
    return set(picks)


def test_a_server_picks_by_meaning_early_and_exports_by_one_model(large, halver):
    large.configure(keywords="kerosene")
    sample, texts = make(large, 4), stories(SIZE)
    assert np.histogram(list(sample), 4, (0, SIZE))[0].min() > 400  # from all over the file

    def scores():
        lines = api.get(f"{QUESTION}/predictions").raise_for_status().text.splitlines()
        return [json.loads(line)["score"] for line in lines]

    def answer(row):
        api.put(
            f"{QUESTION}/labels/{row}", json={"label": str(int(is_oil(row)))}
        ).raise_for_status()

    with halver.serve(jobs=False).api(large.secret()) as api:
        searched = iter(sorted(set(range(SIZE)) - sample))
        for count in range(0, 16, 2):
            task = api.post(f"{QUESTION}/next").raise_for_status().json()
            row = int(task["id"])
            assert (row in sample, task["labels_used"]) == (True, count)
            assert count or "oil" in texts[row].split()
            answer(row)
            answer(next(searched))
        early = scores()
        off = Workspace(large.workspace.settings.model_copy(update={"embeddings": "off"}))
        on_words = [row["label_score"] for row in Study(off, large.folder).export()]
        assert early == pytest.approx(on_words, abs=1e-3)
        with large.database.read() as session:
            used = pick_history.load(session, large.question).conditions
        assert {each.embedding_model for each in used} == {files(large).model}

        halver.spawn("worker")
        eventually(lambda: not api.get("/projects/news").json()["busy"])
        assert scores() != pytest.approx(early, abs=1e-3)


def test_the_sample_grows_and_serves_only_where_it_is_enough(large):
    first = make(large, 4)
    assert label_picks(large, 12) <= first
    second = make(large, 4)
    later = label_picks(large, 16)
    assert later <= first | second
    assert later & second

    model = large.workspace.selection.model(large.question)
    assert model.pick(large.question, first | second).position not in first | second
    large.configure(goal="find-all")
    model = large.workspace.selection.model(large.question)
    assert model.pick(large.question, []).early_embedding_model is None


def test_many_labels_outside_the_sample_are_embedded_while_picks_go_on(large):
    for row in sorted(set(range(SIZE)) - make(large, 4))[:12]:
        large.answer(row, is_oil(row))
    model = large.workspace.selection.model(large.question)
    assert model.pick(large.question, [])[1:] == (12, None)
    eventually(lambda: model.pick(large.question, [])[1:] == (12, files(large).model))


def test_each_text_is_embedded_once_and_gets_its_own_vector(large, settings, monkeypatch):
    embedder, seen = Embedder(fetch_model(settings.embeddings)), []

    class Counting:
        def embed(self, texts):
            seen.extend(texts)
            return embedder.embed(texts)

    monkeypatch.setattr(feature_cache, "embedder_for", lambda _: Counting())
    large.workspace.features.build(large.project, Stage.VECTORS)
    assert sorted(seen) == sorted(stories(SIZE))
    last = files(large).pieces(Stage.VECTORS)[-1]
    stored = array_files.load(files(large).path(last))["vectors"]
    assert (stored == embedder.embed(stories(SIZE)[last.start :])).all()


def test_the_page_says_how_long_is_left(large):
    def sentence():
        return readiness.of_features(large.workspace, large.project).sentence

    assert "(0% done)" in sentence()
    make(large, 5)
    for piece, age in zip(
        files(large).pieces(Stage.SAMPLE), [9000, 360, 240, 120, 0], strict=False
    ):
        os.utime(files(large).path(piece), (time.time() - age,) * 2)  # with a break after the first
    assert "(50% done, about 10 minutes left)" in sentence()
    assert readiness.time_in_words(10_000) == "about 3 hours"
