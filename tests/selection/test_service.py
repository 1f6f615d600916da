import shutil
from pathlib import Path

import pytest

from halver.errors import UserError
from halver.learning.svm.dual import FitError
from halver.selection import feature_cache
from tests.support.corpus import is_oil, stories


def started(study):
    study.add_texts(stories(80)).answer(0, "1")
    study.answer(1, "0")
    return study


def scores(study):
    return [row["label_score"] for row in study.export()]


def test_every_pick_knows_every_answer_whichever_process_took_it(study, other_process):
    started(study)
    for count, process in enumerate([study, other_process] * 7, 2):
        task = process.task()
        assert task.labels_used == count
        process.answer(task.document.position, is_oil(task.document.position))
    study.answer(0, "0")
    assert scores(study) == pytest.approx(scores(other_process))


@pytest.mark.backend("sqlite")
def test_a_restart_changes_no_pick(study):
    started(study)
    for _ in range(13):  # across the end of Hybrid's opening
        model = study.workspace.selection.model(study.question)
        expected = model.pick(study.question, [])
        study.workspace.selection.release_idle(0)
        assert study.next() == expected.position
        study.answer(expected.position, is_oil(expected.position))


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("harm", ["delete", "truncate", "flip"])
def test_lost_features_are_made_again(study, other_process, settings, harm):
    before = scores(started(study))
    cache = settings.data_dir / "cache"
    for path in filter(Path.is_file, cache.rglob("*")):
        data, half = path.read_bytes(), path.stat().st_size // 2
        path.write_bytes(
            data[:half] + (b"\xff" * 200 + data[half + 200 :] if harm == "flip" else b"")
        )
    if harm == "delete":
        shutil.rmtree(cache)
    assert scores(other_process) == pytest.approx(before)


@pytest.mark.backend("sqlite")
def test_no_scores_are_exported_from_features_that_never_load(study, monkeypatch):
    monkeypatch.setattr(started(study).workspace.features, "load", lambda *_: None)
    with pytest.raises(UserError, match="Check the disk"):
        study.export()


@pytest.mark.backend("sqlite")
def test_a_large_corpus_is_labelled_while_its_features_are_made(study, monkeypatch):
    monkeypatch.setattr(feature_cache, "_QUICK_TO_BUILD", 0)
    task = started(study).task()
    assert task.labels_used == 0
    study.answer(task.document.position, "0")
    study.workspace.features.build(study.project)
    assert study.task().labels_used == 3


@pytest.mark.backend("sqlite")
def test_a_failed_fit_does_not_stop_the_labelling(study, monkeypatch):
    def failing(*_):
        raise FitError("no solution")

    started(study)
    with monkeypatch.context() as patched:
        patched.setattr("halver.learning.model.solve_on_gram", failing)
        task = study.task()
    assert task.labels_used == 0
    study.answer(task.document.position, "0")
    assert study.task().labels_used == 3


@pytest.mark.backend("sqlite")
def test_features_that_cannot_be_made_do_not_stop_the_labelling(study, monkeypatch):
    def failing(*_):
        raise MemoryError

    monkeypatch.setattr(started(study).workspace.features, "build", failing)
    assert study.task().labels_used == 0
