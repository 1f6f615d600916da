import numpy as np
import pytest

from halver.selection import kept_verdicts
from halver.selection.feature_cache import Representation
from halver.selection.kept_verdicts import KeptVerdicts


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """As a process that has just started would. Every fit gives its own number as the verdicts."""
    monkeypatch.setattr(kept_verdicts, "FEWEST_LABELS", 0)
    fits = iter(range(100))

    def ask(labels, goal="classify", model=None, compared=(0, 1)):
        kept = KeptVerdicts(Representation(None, None, model, tmp_path), np.array(compared), goal)
        return kept.around(lambda _: np.full(2, next(fits)))(labels)[0]

    return ask


def test_verdicts_are_fitted_again_only_when_something_differs(ask):
    assert [ask({3: "1"}), ask({3: "1"}), ask({3: "0"})] == [0, 0, 1]
    others = [{"goal": "find-all"}, {"model": "another"}, {"compared": (0, 2)}]
    assert [ask({3: "1"}, **other) for other in others] == [2, 3, 4]


def test_damaged_verdicts_are_made_again(ask, tmp_path):
    ask({3: "1"})
    next(tmp_path.glob("verdicts/*")).write_bytes(b"")
    assert [ask({3: "1"}), ask({3: "1"})] == [1, 1]


def test_only_so_many_verdicts_are_kept(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(kept_verdicts, "MOST_FILES", 2)
    for row in range(4):
        ask({row: "1"})
    assert len(list(tmp_path.glob("verdicts/*"))) == 2
