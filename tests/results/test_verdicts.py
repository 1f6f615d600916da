"""Labels that were imported or searched for say nothing of how common a class is."""

import io
import random

import numpy as np
import pytest

from halver.learning import model as learning_model
from halver.learning.corpus import text_kernel
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies.simple import Simple
from halver.learning.text_model import TextModel
from halver.results import targets, text_models
from halver.results.audits import starting
from halver.results.audits.snapshot import Snapshot

pytestmark = pytest.mark.backend("sqlite")

SIZE = 800
SUBJECTS = np.arange(SIZE) % 4
SPORT, OTHERS = np.flatnonzero(SUBJECTS == 0).tolist(), np.flatnonzero(SUBJECTS).tolist()


@pytest.fixture(scope="module")
def news():
    """Four subjects with so many words each that a few examples show only a part of them."""
    rng = random.Random(0)
    words = [["".join(rng.choices("bcdfgklmnprtaeiou", k=7)) for _ in range(150)] for _ in range(5)]
    return [" ".join(rng.sample(words[n], 6) + rng.sample(words[4], 12)) for n in SUBJECTS]


@pytest.fixture(scope="module")
def learner_of(news):
    kernel, settings = text_kernel(news)

    def taught(rows, truth=SUBJECTS == 0):
        learner = Learner(Pool(kernel), settings)
        learner.teach(Label(row, int(truth[row])) for row in rows)
        return learner

    return taught


def answered(study, news, yes, no):
    study.add_texts(news)
    for row in SPORT[:yes] + OTHERS[:no]:
        study.answer(row, row in SPORT)
    return study


@pytest.mark.parametrize(("yes", "no", "precision"), [(5, 100, 0.8), (20, 1, 0.5)])
def test_lopsided_labels_give_the_class_its_share(study, news, yes, no, precision):
    rows = answered(study, news, yes, no).export()
    said = np.array([row["label_predicted"] == "1" for row in rows])
    assert 0.15 < said.mean() < 0.35
    assert (SUBJECTS[said] == 0).mean() > precision


def test_everything_reads_the_same_scores(study, news):
    answered(study, news, 5, 100).configure(strategy="simple")
    scores = np.array([row["label_score"] for row in study.export()])
    unlabelled = SPORT[5:] + OTHERS[100:]
    assert study.next() == unlabelled[np.abs(scores[unlabelled]).argmin()]

    with study.database.write() as session:
        targets.change(session, study.question, targets.TargetSettings(threshold=0.05))
    expected = ["1" if score > 0.05 else "0" for score in scores]
    assert [row["label_predicted"] for row in study.export()] == expected
    stored = text_models.of_question(study.workspace, study.question).to_bytes()
    audit = starting.start(study.workspace, study.question, study.lead, 60)
    assert Snapshot.from_bytes(audit.snapshot).scores == pytest.approx(scores, abs=1e-6)
    for file in (stored, audit.model_file):
        predicted = TextModel.load(io.BytesIO(file)).predict(news)
        assert predicted.scores == pytest.approx(scores, abs=1e-4)
        assert predicted.labels == expected


@pytest.mark.parametrize("start", [SPORT[:1] + OTHERS[:1], SPORT[:3] + OTHERS[:20]])
def test_picks_hand_the_cut_back_to_the_svm(learner_of, start):
    learner = learner_of(start)
    assert (learner.svm.cut == 0) == (len(start) == 2)
    for _ in range(60):
        [row] = learner.choose(Simple()).tolist()
        learner.teach([Label(row, row in SPORT, queried=True)])
    assert learner.svm.cut == 0


@pytest.mark.parametrize("exact_labels", [1200, 50])
def test_many_classes_get_their_shares_from_either_solver(learner_of, monkeypatch, exact_labels):
    monkeypatch.setattr(learning_model, "EXACT_LABELS", exact_labels)
    verdicts, _ = learner_of(SPORT[:80] + OTHERS[:12], SUBJECTS).model.best_classes()
    assert np.bincount(verdicts) / SIZE == pytest.approx([0.25] * 4, abs=0.08)
    assert (verdicts == SUBJECTS).mean() > 0.8


def test_picks_that_all_get_one_answer_end_the_move(learner_of):
    learner = learner_of(SPORT[:5] + OTHERS[:1])
    assert learner.svm.cut != 0
    learner.teach(Label(row, False, queried=True) for row in OTHERS[1:9])
    assert learner.svm.cut == 0


def test_picks_give_the_same_verdicts_when_they_are_imported_elsewhere(learner_of):
    first = learner_of(SPORT[:1] + OTHERS[:1])
    for _ in range(100):
        [row] = first.choose(Simple()).tolist()
        first.teach([Label(row, row in SPORT, queried=True)])
    assert learner_of(first.labels).svm.scores == pytest.approx(first.svm.scores)


def test_the_misses_of_one_search_do_not_make_the_rest_a_yes(learner_of):
    misses = np.flatnonzero(SUBJECTS == 1)[:30].tolist()
    assert (learner_of(SPORT[:3] + misses).svm.scores > 0).mean() < 0.4
