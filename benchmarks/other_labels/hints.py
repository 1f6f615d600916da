"""Labels needed without hints, for each label with them. Every run starts with no label."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import matthews_corrcoef
from sklearn.svm import LinearSVC

from benchmarks.other_labels.sample import SIZE, Sample
from benchmarks.tables import print_table
from halver.learning.arrays import Floats, Rows
from halver.learning.goals import DEFAULT_GOAL, GOALS
from halver.learning.hints import Hints, HintTable
from halver.learning.learner import Label, Learner
from halver.learning.strategies import DEFAULT_STRATEGY, strategy_for
from halver.simulation.results import Curve

HINTED = [20, 35, 50, 75]
PLAIN = [5, 10, *HINTED, 100, 150, 225, 350]
NONE = "None"


def two_classes(samples: Sequence[Sample], runs: int) -> None:
    curves = defaultdict(list)
    for sample in samples:
        for run in range(runs):
            label = sample.target(run, runs)
            truth, prior = sample.corpus.truth(label).astype(np.intp), sample.prior(label)
            for name, values in [(NONE, None), *_made_up(sample, label, run)]:
                hints = None if values is None else _hints(sample, [1], values[:, None])
                learner = Learner(sample.pool, sample.settings, prior, hints=hints)
                curves[name].append(_curve(learner, truth, PLAIN if values is None else HINTED))
    _print(curves)


def many_classes(samples: Sequence[Sample], _runs: int) -> None:
    curves = defaultdict(list)
    for sample in (each for each in samples if len(each.labels) > 2):
        truth, rng = sample.classes(), np.random.default_rng(0)
        count = int(truth.max()) + 1
        noisy = np.where(rng.random(SIZE) < 0.75, truth, rng.permutation(truth))
        kinds = {
            NONE: None,
            "A quarter drawn at random": noisy,
            "Shuffled": rng.permutation(noisy),
            "Each names the next class": (noisy + 1) % count,
        }
        for name, said in kinds.items():
            hints = None if said is None else _hints(sample, range(count), np.eye(count)[said])
            learner = Learner(sample.pool, sample.settings, hints=hints)
            curves[name].append(_curve(learner, truth, PLAIN if said is None else HINTED))
    _print(curves)


def _made_up(sample: Sample, label: str, run: int) -> Iterator[tuple[str, Floats]]:
    """Hints for the first so many rows."""
    rng, truth = np.random.default_rng(run), sample.corpus.truth(label)
    false_alarms = min(0.15, 0.3 * truth.mean() / (1 - truth.mean()))
    noisy = (rng.random(SIZE) < np.where(truth, 0.85, false_alarms)).astype(np.float64)
    yield "Random errors, 85% recall", noisy
    yield "The same for 300 rows", noisy[:300]

    words, known = TfidfVectorizer(sublinear_tf=True), sample.others.truth(label)
    theirs, ours = words.fit_transform(sample.others.texts), words.transform(sample.corpus.texts)
    order = rng.permutation(len(known))
    rows = np.append(order[known[order]][:25], order[~known[order]][:75])
    old = LinearSVC(random_state=0).fit(theirs[rows], known[rows]).decision_function(ours)
    yield "An old model's scores", old
    holds = theirs > 0
    best = np.argmax(1.0 * known @ holds / (np.ravel(holds.sum(axis=0)) + known.sum()))
    yield "A rule of one word", 1.0 * (ours[:, best].toarray()[:, 0] > 0)

    yield "Shuffled", rng.permutation(noisy)
    yield "Reversed", 1 - noisy
    yield "The old model's, reversed", -old
    yield "Scores for something else", ours @ rng.normal(size=ours.shape[1])


def _hints(sample: Sample, classes: Sequence[int], values: Floats) -> Hints | None:
    table = HintTable(np.arange(len(values)), classes, values)
    return Hints.fit(table, sample.kernel, GOALS[DEFAULT_GOAL].hint_weight)


def _curve(learner: Learner, truth: Rows, counts: Sequence[int]) -> list[float]:
    """The MCC of the export: people's answers, and the model's verdict on the rest."""
    strategy, points = strategy_for(DEFAULT_STRATEGY, many_classes=truth.max() > 1), []
    for count in counts:
        while len(learner.labels) < count:
            [row] = learner.choose(strategy).tolist()
            learner.teach([Label(row, int(truth[row]), queried=True)])
        exported = np.zeros_like(truth)
        if svms := learner.model.svms:
            exported = np.take(list(svms), np.argmax([svm.scores for svm in svms.values()], axis=0))
        exported[list(learner.labels)] = truth[list(learner.labels)]
        points.append(float(matthews_corrcoef(truth, exported)))
    return points


def _print(curves: Mapping[str, list[list[float]]]) -> None:
    plain, lines = Curve(PLAIN, {"mcc": np.array(curves[NONE])}), []
    for name, points in curves.items():
        means = np.mean(points, axis=0)[2 if name == NONE else 0 :][: len(HINTED)]
        needed = [plain.labels_needed("mcc", mean) for mean in means]
        saving = np.exp(np.log(np.divide([each.labels for each in needed], HINTED)).mean())
        sign = "" if all(each.reached for each in needed) else ">"
        lines.append([name, ", ".join(f"{100 * m:.0f}" for m in means), f"{sign}{saving:.2f}×"])
    print_table(["Hints", f"MCC at {', '.join(map(str, HINTED))} labels", "Labels saved"], lines)
