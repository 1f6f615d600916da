"""How often the intervals of shares by group, and of a column's grades, hold the truth.

The groups and the graded columns are made up, so that they can go with the class and with the
model's errors. The models and their errors are real.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.estimates.audits import SIZE, classified, holds, sample_of
from benchmarks.estimates.replays import Replays, Topic
from halver.learning.arrays import Floats, Rows
from halver.learning.estimates.audit import design, grading, groups
from halver.learning.estimates.audit.estimates import Interval

_TOPICS = (
    Topic("agnews", "business"),
    Topic("agnews", "world", 0.02),
    Topic("agnews", "scitech", 0.1),
    Topic("rt-polarity", "positive"),
)
_GROUP_SIZES = (0.02, 0.05, 0.1, 0.2, 0.5)
_LEANING = 5
"""How many times as likely a document is to join a group that leans its way."""
_CLASSES_CHECKED = 4


class _Case(NamedTuple):
    name: str
    verdicts: Rows
    truth: Rows
    planned: design.Design

    @property
    def class_count(self) -> int:
        return int(self.truth.max()) + 1


class _Results:
    """For each kind of interval: whether it held, and its width."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], list[tuple[bool, float]]] = defaultdict(list)

    def add(self, lines: Sequence[str], column: str, interval: Interval, true: float) -> None:
        for line in lines:
            self._found[line, column].append((holds(interval, true), interval.high - interval.low))

    def table(self, corner: str) -> Iterator[Sequence[str]]:
        lines, columns = (list(dict.fromkeys(each)) for each in zip(*self._found, strict=True))
        yield [f"{corner} (held; mean width)", *columns]
        for line in lines:
            means = (np.mean(self._found[line, column], axis=0) for column in columns)
            yield [line, *(f"{held:.1%}; {100 * width:.0f}" for held, width in means)]


def shares_table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    rng, results = np.random.default_rng(0), _Results()
    for case, _ in product(_cases(replays), range(runs)):
        seen, codes = _seen(case.planned, case.truth, rng), _checked(case, rng)
        leanings = {
            "unrelated": np.zeros(len(case.truth), dtype=bool),
            "leaning to a class": case.truth == codes[0],
            "leaning to errors": case.truth != case.verdicts,
            "leaning to misses": (case.truth == codes[0]) & (case.verdicts != codes[0]),
        }
        for (kind, leans), size in product(leanings.items(), _GROUP_SIZES):
            is_in = _chosen(np.where(leans, _LEANING, 1.0), size, rng)
            found = groups.shares(is_in, case.verdicts, seen, case.class_count)[1]
            for code in codes:
                true = np.mean(case.truth[is_in == 1] == code)
                results.add(["**all**", kind, case.name], f"{size:.0%}", found[code], float(true))
    return results.table("groups")


def grades_table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    rng, results = np.random.default_rng(0), _Results()
    for case, run in product(_cases(replays), range(runs)):
        truth, count = case.truth, case.class_count
        # The column errs on 5%, 15% or 30%, and more often where the model does.
        odds = np.where(truth != case.verdicts, _LEANING, 1.0)
        errs = _chosen(odds, (0.05, 0.15, 0.3)[run % 3], rng)
        column = (truth + errs * rng.integers(1, count, len(truth))) % count
        for kind, verdicts, planned in [
            ("an audit of the model", case.verdicts, case.planned),
            ("an audit without a model", column, design.by_class(column, SIZE)),
        ]:
            found = grading.grade(column, verdicts, _seen(planned, truth, rng), count)
            lines = ["**all**", kind, case.name]
            results.add(lines, "accuracy", found.accuracy, float(np.mean(column == truth)))
            for code in _checked(case, rng):
                said, actual, marks = column == code, truth == code, found.classes[code]
                results.add(lines, "precision", marks.precision, actual[said].mean())
                results.add(lines, "recall", marks.recall, said[actual].mean())
                results.add(lines, "share", marks.share, actual.mean())
    return results.table("grades")


def _cases(replays: Replays) -> Iterator[_Case]:
    for topic in _TOPICS:
        scores, is_yes = replays.scores(topic, 0)
        name = f"{topic.corpus}: {topic.label}, {is_yes.mean():.0%}"
        verdicts, truth = (scores > 0).astype(np.intp), is_yes.astype(np.intp)
        yield _Case(name, verdicts, truth, design.by_score(scores, 0, SIZE))
    for name in ("agnews", "banking77"):
        verdicts, truth = classified(replays, name)
        planned = design.by_class(verdicts, SIZE)
        yield _Case(f"{name}: {truth.max() + 1} classes", verdicts, truth, planned)


def _checked(case: _Case, rng: np.random.Generator) -> list[int]:
    if case.class_count == 2:
        return [1]
    return list(rng.choice(case.class_count, _CLASSES_CHECKED, replace=False).tolist())


def _chosen(odds: Floats, share: float, rng: np.random.Generator) -> Rows:
    """1 for this share of the documents, drawn with these odds, and 0 for the rest."""
    turns = rng.exponential(1 / odds)
    return np.asarray(turns <= np.quantile(turns, share), dtype=np.intp)


def _seen(planned: design.Design, truth: Rows, rng: np.random.Generator) -> groups.Seen:
    sample = sample_of(planned, rng)
    return groups.Seen(sample.rows, truth[sample.rows], sample.weights)
