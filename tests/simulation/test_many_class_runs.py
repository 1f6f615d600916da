import csv
from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import LinearSVC
from typer import Typer
from typer.testing import CliRunner

from halver.cli.simulate import simulate
from halver.errors import UserError
from halver.learning.learner import Label, Learner, Pool
from halver.learning.svm.binary import SvmSettings
from halver.simulation import simulate_classes
from halver.simulation.labelled_file import LabelledFile
from halver.simulation.methods import CLASS_METHODS
from halver.simulation.methods.crammer_singer import fit_crammer_singer
from halver.simulation.methods.pairwise import fit_pairwise
from halver.simulation.metrics import CLASS_METRICS, class_quality
from tests.simulation.stories import DOCUMENTS, plan, stories, write_news

TOPICS = np.array(stories()[1])
KERNEL = DOCUMENTS.kernel("stems")
LABELS = 40


def fitted(fit):
    """Fitted after every label, in an order that moves the earlier ones about."""
    learner, classes = Learner(Pool(KERNEL), fit=fit), sorted(set(TOPICS))
    for row in np.random.default_rng(0).permutation(LABELS).tolist():
        learner.teach([Label(row, classes.index(TOPICS[row]))])
        model = learner.model
    return classes, model, KERNEL.gram(model.rows, np.arange(len(TOPICS)))


def test_pairwise_votes_as_scikit_learns_svms_do():
    classes, model, likeness = fitted(fit_pairwise)
    votes, duels = np.zeros((len(TOPICS), len(classes))), {}
    for pair in combinations(range(len(classes)), 2):
        rows = np.flatnonzero(np.isin(TOPICS[:LABELS], [classes[code] for code in pair]))
        svm = LinearSVC(C=5, tol=1e-9, dual=False).fit(KERNEL.features[rows], TOPICS[rows])
        duels[pair] = svm.decision_function(KERNEL.features)
        votes[np.arange(len(TOPICS)), np.where(duels[pair] > 0, pair[1], pair[0])] += 1
    values = model.class_scores(likeness)
    np.testing.assert_allclose(values, votes - (len(classes) - 1) / 2, atol=1 / 3)
    finals = [duels[*sorted(line.argsort()[-2:])][row] for row, line in enumerate(values)]
    np.testing.assert_allclose(
        model.leads(likeness, np.arange(likeness.shape[1])), np.abs(finals), atol=1e-4
    )


def test_crammer_singer_puts_each_example_a_margin_ahead_of_every_other_class():
    classes, model, likeness = fitted(fit_crammer_singer)
    values = model.class_scores(likeness[:, :LABELS] + SvmSettings().nu * np.eye(LABELS))
    is_own = TOPICS[:LABELS, None] == classes
    margins = values[is_own] - np.where(is_own, -np.inf, values).max(axis=1)
    assert margins.min() > 0.95
    np.testing.assert_allclose(margins[model.weights[is_own] > 1e-6], 1, atol=0.05)


def test_macro_f1_leaves_out_a_class_that_no_document_has():
    assert class_quality(np.array([0, 0, 1, 1]), np.array([0, 2, 1, 1]))["f1"] == pytest.approx(
        5 / 6
    )


@pytest.mark.parametrize("changes", [{}, {"people": 4}, {"batch_size": 3}, {"kernel": "rbf"}])
def test_every_method_learns_and_finds_every_class(changes):
    results = simulate_classes(DOCUMENTS, TOPICS, plan(runs=1, **changes), jobs=1)
    assert list(results.curves) == list(CLASS_METHODS)
    for curve in results.curves.values():
        assert curve.mean("accuracy")[-1] > max(0.6, curve.mean("accuracy")[0])
        assert curve.mean("found")[-1] == 1


def test_a_team_labels_a_small_pool_to_the_end():
    wanted = plan(people=8, pool_size=12, test_share=0, runs=1)
    for curve in simulate_classes(DOCUMENTS, TOPICS, wanted, jobs=1).curves.values():
        assert curve.at("accuracy", 12) == 1


@pytest.mark.parametrize(
    ("labels", "is_many"), [("abc", True), ("aba", False), (["yes", "1", "no"], False)]
)
def test_many_classes_are_told_from_two(labels, is_many):
    assert LabelledFile([], [[name] for name in labels], None, []).has_many_classes == is_many


def test_lists_of_classes_are_refused():
    with pytest.raises(UserError, match="exactly one class"):
        LabelledFile([], [["a"], ["b", "c"]], None, []).classes()


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_news(tmp_path)
    app = Typer()
    app.command()(simulate)
    usual = "news.csv --label-column topic --features stems --labels 12 --runs 2 --jobs 1"
    return lambda options: CliRunner().invoke(app, f"{usual} {options}", catch_exceptions=False)


def test_command_compares_the_methods_named(command, tmp_path):
    result = command("--method pairwise --people 3")
    assert "in 4 classes" in result.output
    lines = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert {line["strategy"] for line in lines} == {"pairwise", "random"}
    assert {line["metric"] for line in lines} == set(CLASS_METRICS)
    assert (tmp_path / "curves.png").stat().st_size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method votes", "crammer-singer"),
        ("--method pairwise --positive oil", "--method for many"),
        ("--strategy ratio", "--method for many"),
        ("--metric breakeven", "accuracy"),
        ("--goal find-all", "two classes"),
        ("-C loo", "two classes"),
        ("--labels 5000", "at most"),
    ],
)
def test_command_refuses_what_does_not_fit_many_classes(command, options, message):
    with pytest.raises(UserError, match=message):
        command(options)
