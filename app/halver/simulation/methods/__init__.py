"""The methods that a simulation can compare, by name. A new one is one module and one line."""

import re
import sys
from functools import partial

from halver.learning.strategies import MANY_CLASS_STRATEGY, STRATEGIES
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.hybrid import Hybrid
from halver.simulation.methods.balanced_random import BalancedRandom
from halver.simulation.methods.base import Method
from halver.simulation.methods.bayes_committee import BayesCommittee
from halver.simulation.methods.crammer_singer import fit_crammer_singer
from halver.simulation.methods.pairwise import fit_pairwise
from halver.simulation.methods.perceptron import Perceptron
from halver.simulation.methods.svm import SvmLearner, TransductiveLearner
from halver.simulation.methods.winnow_committee import WinnowCommittee
from halver.simulation.plan import BASELINE, require_known
from halver.simulation.run import Run

_BALANCED = "balanced-random"
_HYBRID = re.compile(r"hybrid-(ratio|maxmin)-([0-9]+)")
OTHER_LEARNERS = {
    "bayes-committee": Method(BayesCommittee, needs_counts=True),
    "winnow-committee": Method(WinnowCommittee, needs_counts=True),
    "perceptron": Method(Perceptron, passive=True),
}
SVM_STRATEGIES = [*STRATEGIES, "hybrid-ratio-10", "hybrid-maxmin-10", _BALANCED]
"""In the names of the two hybrids, any number of opening queries can stand for the 10."""
TRANSDUCTIONS = {"tsvm": True, "tsvm-blind": False}
"""What may follow an SVM strategy after a plus, and whether it is told the share of positives."""
DEFAULT_CLASS_METHOD = "one-against-rest"
_ON_MANY_CLASSES = partial(SvmLearner, strategy=MANY_CLASS_STRATEGY)
CLASS_METHODS = {
    DEFAULT_CLASS_METHOD: Method(_ON_MANY_CLASSES),
    "pairwise": Method(partial(_ON_MANY_CLASSES, fit=fit_pairwise)),
    "crammer-singer": Method(partial(_ON_MANY_CLASSES, fit=fit_crammer_singer)),
    BASELINE: Method(partial(SvmLearner, strategy=STRATEGIES[BASELINE].strategy), passive=True),
}


def method_named(name: str) -> Method:
    if name in OTHER_LEARNERS:
        return OTHER_LEARNERS[name]
    strategy, plus, transduction = name.partition("+")
    if not _HYBRID.fullmatch(strategy):
        require_known("a strategy", strategy, [*SVM_STRATEGIES, *(() if plus else OTHER_LEARNERS)])
    if plus:
        require_known("a transductive SVM", transduction, TRANSDUCTIONS)
    start = partial(_start_svm, strategy, transduction)
    return Method(start, passive=strategy in (BASELINE, _BALANCED))


def _start_svm(name: str, transduction: str, run: Run) -> SvmLearner:
    strategy = _strategy(name, run)
    if transduction:
        return TransductiveLearner(run, strategy, knows_share=TRANSDUCTIONS[transduction])
    return SvmLearner(run, strategy)


def _strategy(name: str, run: Run) -> Strategy:
    if name == _BALANCED:
        return BalancedRandom(run.truth)
    if hybrid := _HYBRID.fullmatch(name):
        return Hybrid(STRATEGIES[hybrid[1]].strategy, int(hybrid[2]), over_at_labels=sys.maxsize)
    return STRATEGIES[name].strategy
