"""On the real English model."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from halver.importing import example
from halver.learning.embeddings.choice import ENGLISH_MODEL
from halver.learning.embeddings.download import ModelUnavailableError, fetch_model
from halver.projects import readiness
from halver.selection.feature_files import Stage
from halver.settings import Settings
from tests.support.annotators import QUESTION
from tests.support.needs import missing
from tests.support.processes import eventually

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def settings(backend, tmp_path):
    return Settings(data_dir=tmp_path / "data")


@pytest.fixture
def reviews(study):
    with Path(example.__file__).with_name("example.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)][:60]
    return study.add_texts([*texts, "A terrier barked at my poodle."])


def sentence(study):
    return readiness.of_features(study.workspace, study.project).sentence


def wait_until_idle(halver, study):
    with halver.serve().api(study.secret()) as api:
        eventually(lambda: not api.get("/projects/news").json()["busy"])


def test_labelling_starts_on_words_and_moves_to_embeddings(reviews, halver):
    try:
        fetch_model(ENGLISH_MODEL)
    except ModelUnavailableError:
        missing("The embedding model")
    reviews.configure(keywords="dogs")
    first = reviews.next()
    assert first != 60  # no word in common
    assert "downloaded only once" in sentence(reviews)

    wait_until_idle(halver, reviews)
    assert ENGLISH_MODEL in sentence(reviews)
    reviews.answer(first, "0")
    assert reviews.next() == 60


def test_offline_everything_works_on_words_and_says_so(reviews, halver, tmp_path):
    halver.environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    wait_until_idle(halver, reviews)
    assert "words alone" in sentence(reviews)
    assert "could not be downloaded" in sentence(reviews)
    reviews.answer(0, "1")
    reviews.answer(1, "0")
    assert reviews.task().labels_used == 2


def test_a_server_exports_the_same_scores_straight_after_its_embeddings_are_lost(reviews, halver):
    try:
        fetch_model(ENGLISH_MODEL)
    except ModelUnavailableError:
        missing("The embedding model")
    reviews.answer(0, "1")
    reviews.answer(1, "0")
    on_words = [row["label_score"] for row in reviews.export()]
    reviews.workspace.features.build(reviews.project, Stage.EMBEDDED)
    expected = [row["label_score"] for row in reviews.export()]
    assert expected != pytest.approx(on_words, abs=1e-3)

    shutil.rmtree(reviews.workspace.features.files(reviews.project).root)
    with halver.serve(jobs=False).api(reviews.secret()) as api:
        lines = api.get(f"{QUESTION}/predictions").raise_for_status().text.splitlines()
    assert [json.loads(line)["score"] for line in lines] == pytest.approx(expected, abs=1e-3)
