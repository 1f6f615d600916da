"""How many documents of a kind a stratified sample allows for, beyond those it saw.

In one stratum the bounds are the exact hypergeometric ones: the quantiles of a beta-binomial that
is given one more answer against the bound. Over several strata, that one answer goes where it
moves the total most. So a stratum in which nothing was found still counts.
"""

from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows

_DRAWS = 10_000


class Cells(NamedTuple):
    """Groups of documents, from each of which a simple random sample was drawn."""

    sizes: Rows
    drawn: Rows
    found: Floats
    unanswered: Floats

    def only(self, wanted: Flags) -> "Cells":
        wanted = wanted & (self.sizes > 0)
        return Cells(
            self.sizes[wanted], self.drawn[wanted], self.found[wanted], self.unanswered[wanted]
        )


def fewest(cells: Cells, rng: np.random.Generator) -> Floats:
    """Draws of the total, whose low quantile is a lower bound. No answer counts as not found."""
    sizes, drawn, found, _ = cells.only(cells.drawn > 0)
    total = np.full(_DRAWS, float(found.sum()))
    unseen, others = sizes - drawn, drawn - found
    if len(sizes):
        others[np.argmax(unseen * found / drawn / (drawn + 1))] += 1
    for count, yes, no in zip(unseen, found, others, strict=True):
        if yes > 0:
            total += rng.binomial(count, rng.beta(yes, no, _DRAWS)) if no > 0 else count
    return total


def most(cells: Cells, rng: np.random.Generator) -> Floats:
    """The same for an upper bound. No answer counts as found."""
    others = cells._replace(found=np.maximum(0, cells.drawn - cells.found - cells.unanswered))
    return np.asarray(cells.sizes.sum() - fewest(others, rng))
