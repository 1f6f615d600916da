import numpy as np
import pytest

from halver.learning.model import fit
from halver.learning.policy import Policy
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.training_set import TrainingSet
from halver.selection import changes
from tests.simulation.stories import DOCUMENTS, IS_OIL

LABELS = dict(enumerate(IS_OIL[:30].tolist()))


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """As a process that has just started would. Gives the changes, and how many fits they took."""
    monkeypatch.setattr(changes, "EXACT_LABELS", 0)

    def ask(labels=LABELS, recipe="words", askable=None):
        fits, training = [], TrainingSet.of(labels)
        pool = Pool(DOCUMENTS.kernel(), askable)
        policy = Policy(pool, SvmSettings(), lambda *args: fits.append(1) or fit(*args))
        sets = [training[:10], training[:20], training]
        return changes.Changes(policy, tmp_path, recipe).between(sets), len(fits)

    return ask


def test_saved_changes_spare_the_fits_unless_something_differs(ask):
    found, fits = ask()
    assert ([change.labels for change in found], fits) == ([20, 30], 3)
    assert ask() == (found, 0)
    assert ask(LABELS | {25: not LABELS[25]})[1] == 2
    assert ask(recipe="embeddings")[1] == ask(askable=np.arange(len(IS_OIL)) < 99)[1] == 3


def test_a_file_that_was_cut_short_is_made_again(ask, tmp_path):
    found, _ = ask()
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-3])
    assert [ask(), ask()] == [(found, 3), (found, 0)]
