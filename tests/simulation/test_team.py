import numpy as np
import pytest

from halver.errors import UserError
from halver.learning.strategies.simple import Simple
from halver.simulation import simulate
from halver.simulation.methods.svm import SvmLearner
from halver.simulation.replay import annotate
from tests.simulation.stories import DOCUMENTS, IS_OIL, drawn, plan


def test_each_pick_is_made_while_the_others_are_unanswered():
    seen = []

    class Watched(Simple):
        def query(self, model, candidates, pending=(), count=1):
            seen.append((len(model.rows), len(pending), set(pending) & set(model.rows)))
            return super().query(model, candidates, pending, count)

    run = drawn(people=4)
    next(annotate(run, SvmLearner(run, Watched()), [20]))
    opening = [(2, others, set()) for others in range(4)]
    assert seen == opening + [(labels, 3, set()) for labels in range(3, 20)]


def test_random_order_is_the_same_for_a_team():
    alone, team = (
        simulate(DOCUMENTS, IS_OIL, plan(strategies=["random"], people=people), jobs=1)
        for people in (1, 5)
    )
    np.testing.assert_array_equal(
        alone.curves["random"].values["mcc"], team.curves["random"].values["mcc"]
    )


def test_a_team_labels_a_small_pool_to_the_end():
    results = simulate(DOCUMENTS, IS_OIL, plan(people=8, pool_size=12, test_share=0), jobs=1)
    assert all(curve.at("accuracy", 12).min() == 1 for curve in results.curves.values())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"people": 0}, "at least 1"),
        ({"people": 2, "batch_size": 2}, "batch size"),
        ({"people": 2, "strategies": ["bayes-committee"]}, "committees"),
    ],
)
def test_teams_that_cannot_be_simulated_are_refused(changes, message):
    with pytest.raises(UserError, match=message):
        simulate(DOCUMENTS, IS_OIL, plan(**changes), jobs=1)
