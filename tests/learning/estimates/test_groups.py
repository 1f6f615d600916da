import numpy as np
import pytest

from halver.learning.estimates.audit import design, grading, groups
from halver.learning.estimates.audit.estimates import Sample, share
from halver.learning.estimates.audit.groups import NO_CLASS, Seen

SIZE = 4000


def seen(verdicts, truth, size, rng):
    planned = design.by_class(verdicts, size)
    rows = planned.draw(rng)
    sample = Sample(planned.strata, rows, np.ones(len(rows), dtype=bool))
    return Seen(rows, truth[rows], sample.weights), sample


def with_errors(truth, chances, count, rng):
    return (truth + (rng.random(SIZE) < chances) * rng.integers(1, count, SIZE)) % count


def holds(interval, true):
    return interval.low <= true <= interval.high


@pytest.mark.parametrize("count", [2, 4])
def test_intervals_hold_where_counting_verdicts_is_biased(count):
    rng = np.random.default_rng(0)
    members = rng.choice(3, SIZE, p=[0.03, 0.27, 0.7])
    truth = np.where(rng.random(SIZE) < 0.6, 0, rng.integers(count, size=SIZE))
    verdicts = with_errors(truth, np.array([0.4, 0.3, 0.03])[members], count, rng)
    column = with_errors(truth, np.where(verdicts == truth, 0.1, 0.5), count, rng)
    true = [np.mean(truth[members == group] == 0) for group in range(3)]
    said, actual = column == 1, truth == 1
    grades = [np.mean(column == truth), actual[said].mean(), said[actual].mean(), actual.mean()]
    held, values = [], []
    for _ in range(150):
        asked, _ = seen(verdicts, truth, 300, rng)
        found = groups.shares(members, verdicts, asked, count)
        assert [sum(each.value for each in line) for line in found] == pytest.approx([1] * 3)
        marks = grading.grade(column, verdicts, asked, count)
        intervals = [*(line[0] for line in found), marks.accuracy, *marks.classes[1]]
        held.append(list(map(holds, intervals, true + grades)))
        values.append([each.value for each in intervals])
    assert np.mean(held, axis=0).min() >= 0.93
    assert np.mean(values, axis=0) == pytest.approx(true + grades, abs=0.04)
    assert abs(np.mean(verdicts[members == 1] == 0) - true[1]) > 0.1


def test_a_small_group_without_a_seen_error_keeps_a_wide_interval():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=SIZE)
    asked, sample = seen(truth, truth, 300, rng)
    members = np.zeros(SIZE, dtype=int)
    undrawn = np.setdiff1d(np.arange(SIZE), asked.rows)
    members[[*asked.rows[:6], *undrawn[:74]]], members[undrawn[100:120]] = 1, 2
    large, small, unseen = (line[1] for line in groups.shares(members, truth, asked, 2))
    assert small.value == pytest.approx(truth[members == 1].mean())
    assert large.high - large.low < 0.03 < 0.4 < small.high - small.low
    assert unseen.high - unseen.low > 0.6
    [[_, whole]] = groups.shares(np.zeros(SIZE, dtype=int), truth, asked, 2)
    assert whole.value == pytest.approx(share(sample, truth[asked.rows] == 1).value)


def test_a_census_is_exact_and_a_missing_answer_may_be_anything():
    truth, members = np.array([1, 0, 1, 1, 0, 0]), np.array([0, 0, 0, 0, 1, 1])
    asked = Seen(np.arange(6), truth, np.ones(6))
    assert groups.shares(members, 1 - truth, asked, 2)[0][1] == (0.75, 0.75, 0.75)
    recall = grading.grade(np.array([1, 1, 0, 1, 0, 0]), truth, asked, 2).classes[1].recall
    assert recall == pytest.approx([2 / 3] * 3, abs=0.001)
    asked = asked._replace(answers=np.array([NO_CLASS, 0, 1, 1, 0, 0]))
    assert groups.shares(members, truth, asked, 2)[0][1] == (None, 0.5, 0.75)
