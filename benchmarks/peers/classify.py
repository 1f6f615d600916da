"""Labels needed to sort a corpus: Halver against the embedding recipe and small-text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from benchmarks.peers import embedding_recipe
from benchmarks.peers.contest import Contest, Outcome, Run, halver_steps
from benchmarks.peers.vectors import Embedded
from halver.learning.corpus import Corpus
from halver.simulation.metrics import quality
from halver.simulation.plot import draw_curves
from halver.simulation.results import Curve

OURS = [10, 20, 50, 100]
THEIRS = [2, 5, *OURS, 150, 200, 300, 500]
COLUMNS = [
    *("Halver", "Embedding recipe", "Halver, words alone", "small-text"),
    *("Saved on the recipe", "Saved on small-text", "The same, words alone"),
]


def compare(contest: Contest, embedded: Embedded, python: Path, panel: Axes) -> Outcome:
    ours, words = _halver(contest, embedded.corpus()), _halver(contest, embedded.words_alone)
    vectors = embedded.vectors(plain=True)
    recipe = _peer(contest, [embedding_recipe.verdicts(vectors, r, THEIRS) for r in contest.runs])
    small_text = _peer(contest, contest.give_to(python, "small-text", THEIRS))
    curves = dict(zip(COLUMNS, [ours, recipe, words, small_text], strict=False))
    draw_curves(panel, curves, "mcc")
    outcome = Outcome([f"{100 * each.at('mcc', 50).mean():.0f}" for each in curves.values()], {})
    for curve, peer in (ours, recipe), (ours, small_text), (words, small_text):
        counts = np.array(OURS[1:])
        needed = [peer.labels_needed("mcc", curve.at("mcc", count).mean()) for count in counts]
        times = geometric_mean([each.labels for each in needed] / counts)
        outcome.ratios[len(outcome.cells)] = times
        outcome.cells.append(f"{'' if all(each.reached for each in needed) else '>'}{times:.2f}")
    return outcome


def _peer(contest: Contest, runs: Iterable[Iterable[tuple[list[int], ArrayLike]]]) -> Curve:
    pairs = zip(contest.runs, runs, strict=True)
    values = [[_mcc(run, *point) for point in points] for run, points in pairs]
    return Curve(THEIRS, {"mcc": np.array(values)})


def _halver(contest: Contest, corpus: Corpus) -> Curve:
    values = []
    for run in contest.runs:
        for learner in halver_steps(corpus, "classify", run):
            if len(learner.labels) in OURS and learner.svm:
                values.append(_mcc(run, list(learner.labels), learner.svm.scores > 0))
            if len(learner.labels) == OURS[-1]:
                break
    return Curve(OURS, {"mcc": np.reshape(values, (-1, len(OURS)))})


def _mcc(run: Run, asked: Sequence[int], verdicts: ArrayLike) -> float:
    """Of the export: people's answers, and the model's verdict on the rest."""
    exported = np.array(verdicts, dtype=float)
    exported[list(asked)] = run.truth[list(asked)]
    return quality(run.truth, exported)["mcc"]
