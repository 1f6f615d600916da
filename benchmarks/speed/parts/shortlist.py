"""What picking from a shortlist costs in MCC, against scoring the whole pool after every answer.

It runs without a server, on news, banking questions and tweets in one pool. Each corpus's commonest
classes are the + in turn, and every way starts from the same + and −. The score is the exact
SVM's MCC on the pool, averaged over the checkpoints.
"""

from collections.abc import Callable, Iterator

import numpy as np
from joblib import Parallel, delayed
from sklearn.metrics import matthews_corrcoef
from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.speed.bench import Bench
from halver.learning.arrays import Flags, Floats
from halver.learning.corpus import text_kernel
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import DEFAULT_STRATEGY, STRATEGIES

_STRATEGY = STRATEGIES[DEFAULT_STRATEGY].strategy
_CORPORA = "agnews", "banking77", "tweets-emoji"
_FULL_SIZE = 100_000
_CLASSES_EACH = 4
_MOST_POINTS = 1


def run(bench: Bench) -> None:
    bench.stop_server()
    scale, sources = bench.scale, [corpora.load(bench.corpora, name) for name in _CORPORA]
    share = min(1, scale.medium / _FULL_SIZE)
    parts = [source.documents[: round(share * len(source.documents))] for source in sources]
    mixed = corpora.Corpus([document for part in parts for document in part][: scale.medium])
    classes = [label for source in sources for label in source.commonest_labels()[:_CLASSES_EACH]]
    pool = Pool(text_kernel(mixed.texts)[0])
    ways = [_from_pool, _at_random, _from_shortlist]
    calls = [
        delayed(_mcc)(pool, mixed.truth(label), way, scale.checkpoints)
        for label in classes
        for way in ways
    ]
    whole, random, listed = np.reshape(Parallel(-1, mmap_mode="c")(calls), (len(classes), -1)).T

    bench.report.table(
        f"The shortlist, {pool.size:,} documents, {len(classes)} classes,"
        f" at {', '.join(map(str, scale.checkpoints))} labels"
    )
    bench.report.row("MCC with the whole pool scored", f"{whole.mean():.1f} points")
    bench.report.row("Cost of picking at random, to compare", _cost(whole - random))
    bench.report.check(
        "Cost of the shortlist",
        _cost(whole - listed),
        target=f"≤ {_MOST_POINTS} point",
        holds=(whole - listed).mean() <= _MOST_POINTS,
    )


def _cost(points: Floats) -> str:
    error = points.std(ddof=1) / len(points) ** 0.5
    return f"{points.mean():.2f} points (standard error {error:.2f})"


def _mcc(
    pool: Pool, truth: Flags, way: Callable[[Learner], Iterator[int]], checkpoints: tuple[int, ...]
) -> float:
    learner, points = Learner(pool), []
    learner.teach(Label(int(np.argmax(truth == value)), value) for value in (True, False))
    with threadpool_limits(1):
        for row in way(learner):
            learner.teach([Label(row, bool(truth[row]), queried=True)])
            if len(learner.labels) in checkpoints and (svm := learner.svm):
                points.append(100 * matthews_corrcoef(truth, svm.scores > 0))
            if len(learner.labels) == checkpoints[-1]:
                break
    return float(np.mean(points))


def _from_pool(learner: Learner) -> Iterator[int]:
    pool = learner.pool
    while True:
        candidates = pool.order[~pool.mask(learner.labels)[pool.order]]
        yield int(_STRATEGY.query(learner.model, candidates)[0])


def _at_random(learner: Learner) -> Iterator[int]:
    return (row for row in learner.pool.order.tolist() if row not in learner.labels)


def _from_shortlist(learner: Learner) -> Iterator[int]:
    while True:
        yield int(learner.choose(_STRATEGY)[0])
