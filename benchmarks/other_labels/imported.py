"""The verdicts on the unlabelled rows, with the SVM's own 0 and with the placed one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import matthews_corrcoef

from benchmarks.other_labels.sample import SIZE, Sample
from benchmarks.tables import print_table
from halver.learning.arrays import Rows
from halver.learning.learner import Label, Learner
from halver.learning.strategies import DEFAULT_STRATEGY, strategy_for

_Start = tuple[str, Rows, list[int], int]
"""A name, the true classes, the labelled rows, and how many picks follow."""


def compare(samples: Sequence[Sample], runs: int) -> None:
    found = defaultdict(list)
    for sample in samples:
        for run in range(runs):
            for name, truth, rows, picks in _starts(sample, run, runs):
                both = (_taught(sample, run, runs, on, truth, rows, picks) for on in (False, True))
                found[name].append([_mcc(learner, truth) for learner in both])
    lines = ([name, *(100 * np.mean(v, axis=0)).round().astype(int)] for name, v in found.items())
    print_table(["Labels", "The SVM's 0", "Placed"], lines)


def _starts(sample: Sample, run: int, runs: int) -> Iterator[_Start]:
    order = np.random.default_rng(run).permutation(SIZE)
    truth = sample.corpus.truth(sample.target(run, runs)).astype(np.intp)
    no, yes = (order[truth[order] == side].tolist() for side in (0, 1))
    yield "5 yes, 100 no", truth, yes[:5] + no[:100], 0
    yield "The same, then 20 picks", truth, yes[:5] + no[:100], 20
    yield "20 yes, 1 no", truth, yes[:20] + no[:1], 0
    yield "200 at random", truth, [*{*order[:200].tolist(), yes[0]}], 0
    alike, misses = _most_like(sample, yes[0], yes)[:15], _most_like(sample, yes[0], no)[:30]
    yield "15 yes that are much alike, 10 no", truth, alike + no[:10], 0
    yield "3 yes, and the 30 no most like one of them", truth, yes[:3] + misses, 0
    yield "The class as the no: 20 no, 3 yes", 1 - truth, yes[:20] + no[:3], 0
    earlier = _taught(sample, run, runs, True, truth, [], 100)
    yield "100 picks, imported into another project", truth, list(earlier.labels), 0
    yield "20 picks", truth, [], 20
    yield "50 picks", truth, [], 50
    if len(sample.labels) > 2 and run < 2:
        classes = sample.classes()
        of_class = [order[classes[order] == each].tolist() for each in np.unique(classes)]
        rows = [row for n, each in enumerate(of_class) for row in each[: 4 if n % 4 else 60]]
        yield "Many classes: 60 of every fourth, 4 of the others", classes, rows, 0


def _most_like(sample: Sample, row: int, others: list[int]) -> list[int]:
    likeness = sample.kernel.gram(np.array([row]), np.array(others))[0]
    return [others[place] for place in np.argsort(-likeness)]


def _taught(
    sample: Sample, run: int, runs: int, placed: bool, truth: Rows, rows: list[int], picks: int
) -> Learner:
    target = sample.target(run, runs)
    prior = sample.prior(target) if (truth == sample.corpus.truth(target)).all() else None
    learner = Learner(sample.pool, replace(sample.settings, placed=placed), prior)
    learner.teach(Label(row, int(truth[row])) for row in rows)
    for _ in range(picks):
        [row] = learner.choose(strategy_for(DEFAULT_STRATEGY, many_classes=False)).tolist()
        learner.teach([Label(row, int(truth[row]), queried=True)])
    return learner


def _mcc(learner: Learner, truth: Rows) -> float:
    if not (model := learner.model).svms:
        return 0
    verdicts = np.take(list(model.svms), model.best_classes()[0])
    return float(matthews_corrcoef(*np.delete([truth, verdicts], list(learner.labels), axis=1)))
