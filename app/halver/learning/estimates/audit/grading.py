"""How right any other labels are, by an audit's answers."""

from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.estimates.audit.estimates import Interval
from halver.learning.estimates.audit.groups import NO_CLASS, Seen, Totals, crossed, part_of, totals

_RECALLS = np.linspace(0, 1, 2001)


class ClassMarks(NamedTuple):
    precision: Interval
    recall: Interval
    share: Interval


class Marks(NamedTuple):
    accuracy: Interval
    classes: list[ClassMarks]


def grade(labels: Rows, verdicts: Rows, seen: Seen, class_count: int) -> Marks:
    """Classes are numbered from 0. The audited `verdicts` only narrow the intervals."""
    sizes = crossed(labels, verdicts, (class_count, class_count))
    said, expected = labels[seen.rows], verdicts[seen.rows]
    agreed = np.array([[sizes.sum() - sizes.trace(), sizes.trace()]])
    right = totals(agreed, (said == expected).astype(np.intp), said == seen.answers, seen)
    classes = []
    for code in range(class_count):
        is_it = (np.arange(class_count) == code).astype(np.intp)
        sides = np.eye(2, dtype=np.intp)[is_it]
        cells = 2 * is_it[said] + is_it[expected]
        found = totals(sides.T @ sizes @ sides, cells, seen.answers == code, seen)  # missed, hit
        precision = part_of(seen, sizes[code].sum(), *(each[1] for each in found[:3]))
        value, low, high, _ = map(float, found.summed())
        share = part_of(seen, len(labels), value, low, high)
        classes.append(ClassMarks(precision, _recall(found, seen), share))
    return Marks(part_of(seen, len(labels), *(each[0] for each in right[:3])), classes)


def _recall(found: Totals, seen: Seen) -> Interval:
    """Every recall r for which (1 − r) × hits − r × misses may be 0, as in Fieller's method."""
    (misses, hits), below, above = found.value, found.value - found.low, found.high - found.value
    gap = (1 - _RECALLS) * hits - _RECALLS * misses
    too_low = gap > np.hypot((1 - _RECALLS) * below[1], _RECALLS * above[0])
    too_high = -gap > np.hypot((1 - _RECALLS) * above[1], _RECALLS * below[0])
    low, high = _RECALLS[too_low].max(initial=0), _RECALLS[too_high].min(initial=1)
    is_known = hits + misses > 0 and NO_CLASS not in seen.answers
    return Interval(float(hits / (hits + misses)) if is_known else None, float(low), float(high))
