"""How often an audit's intervals hold the truth, and how wide they are beside a plain sample's."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import binomtest

from benchmarks.estimates.replays import Replays
from benchmarks.estimates.topics import AUDITED
from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.estimates.audit import design
from halver.learning.estimates.audit.estimates import Interval, Sample, figures, share
from halver.learning.goals import kernel_for
from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.training_set import TrainingSet

SIZE = 400
_MODELS = 2
_MANY_CLASSES = ("agnews", "banking77")
_MANY_CLASS_LABELS = 400
_CLASSES_CHECKED = 4


def table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    yield [
        *(
            "topic",
            "positives: corpus / unlabelled",
            "audits",
            "precision",
            "recall",
            "F1",
            "share",
        ),
        *(f"{name} width: audit / plain / Wilson" for name in ("precision", "recall")),
    ]
    rng, covered = np.random.default_rng(0), []
    for topic in AUDITED:
        models = [replays.scores(topic, run) for run in range(_MODELS)]
        found = np.array([_audit(*models[run % _MODELS], rng) for run in range(runs)])
        covered.append(found[:, :4])
        widths = found[:, 4:].mean(axis=0).reshape(3, 2).T
        in_corpus = topic.share or replays.corpus(topic.corpus).truth(topic.label).mean()
        positives = f"{in_corpus:.1%} / {models[0][1].mean():.1%}"
        yield [
            *(f"{topic.corpus}: {topic.label}", positives, str(runs)),
            *_shares(covered[-1]),
            *(" / ".join(f"{width:.2f}" for width in three) for three in widths),
        ]
    everything = np.concatenate(covered)
    yield ["**all**", "", str(len(everything)), *_shares(everything), "", ""]


def many_class_table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    yield ["corpus", "classes", "audits", "accuracy", "precision", "recall", "F1", "share"]
    rng = np.random.default_rng(0)
    for name in _MANY_CLASSES:
        verdicts, truth = classified(replays, name)
        planned, found = design.by_class(verdicts, SIZE), []
        for _ in range(runs):
            sample = sample_of(planned, rng)
            is_right = verdicts == truth
            accuracy = holds(share(sample, is_right[sample.rows]), is_right.mean())
            for code in rng.choice(truth.max() + 1, _CLASSES_CHECKED, replace=False):
                found.append([accuracy, *_cover(sample, verdicts == code, truth == code)[0]])
        yield [name, str(truth.max() + 1), str(runs), *_shares(np.array(found))]


def _audit(scores: Floats, truth: Flags, rng: np.random.Generator) -> list[float]:
    """Whether each interval holds; then the two widths by the audit, a plain sample and Wilson."""
    predicted = scores > 0
    held, widths = _cover(sample_of(design.by_score(scores, 0, SIZE), rng), predicted, truth)
    plain = sample_of(design.Design(np.zeros(len(truth), dtype=np.intp), np.array([SIZE])), rng)
    said, actual = predicted[plain.rows], truth[plain.rows]
    wilson = [_wilson_width(actual[said]), _wilson_width(said[actual])]
    return [*held, *widths, *_cover(plain, predicted, truth)[1], *wilson]


def _cover(sample: Sample, predicted: Flags, truth: Flags) -> tuple[list[bool], list[float]]:
    found, hits = figures(sample, predicted, truth[sample.rows]), (predicted & truth).sum()
    sizes = predicted.sum(), truth.sum(), (predicted.sum() + truth.sum()) / 2
    true = [*(hits / max(1, size) for size in sizes), truth.mean()]
    return list(map(holds, found, true)), [each.high - each.low for each in found[:2]]


def holds(interval: Interval, true: float) -> bool:
    return bool(interval.low - 1e-12 <= true <= interval.high + 1e-12)


def sample_of(planned: design.Design, rng: np.random.Generator) -> Sample:
    rows = planned.draw(rng)
    return Sample(planned.strata, rows, np.ones(len(rows), dtype=bool))


def _wilson_width(successes: Flags) -> float:
    if not len(successes):
        return 1
    low, high = binomtest(int(successes.sum()), len(successes)).proportion_ci(method="wilson")
    return float(high - low)


def classified(replays: Replays, name: str) -> tuple[Rows, Rows]:
    """The verdicts and classes of the rest, by a model of the corpus's first documents."""
    names = [document.labels[0] for document in replays.corpus(name).documents]
    kernel, settings = kernel_for(replays.features(name))
    truth = np.unique(names, return_inverse=True)[1]
    training = TrainingSet.of(dict(enumerate(truth[:_MANY_CLASS_LABELS].tolist())))
    verdicts = np.take(training.classes, fit(training, Pool(kernel), settings).best_classes()[0])
    return verdicts[_MANY_CLASS_LABELS:], truth[_MANY_CLASS_LABELS:]


def _shares(held: Floats) -> list[str]:
    return [f"{each:.1%}" for each in held.mean(axis=0)]
