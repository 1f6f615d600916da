# ruff: noqa: F811
"""The forecast of the stop, checked by playing it out."""

import numpy as np
import pytest

from halver.learning.stopping.forecast import picks_to_stop
from halver.learning.stopping.recall import TRUSTS, Screening, recall_test
from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.corpus import is_oil, stories
from tests.support.reviews import label, review, set_targets  # noqa: F401

pytestmark = pytest.mark.backend("sqlite")


def forecasts_without_a_match(study):
    forecasts = []
    while not (task := study.task()).may_stop:
        forecasts.append(task.advice.recall.reads_to_stop)
        study.answer(task.document.position, False)
    assert task.advice.recall.reads_to_stop == 0
    return forecasts


@pytest.mark.parametrize("trust", TRUSTS)
def test_it_names_the_first_pick_at_which_the_test_passes(trust):
    rng = np.random.default_rng(0)
    for _ in range(12):
        read, unread = rng.integers(20, 150), int(rng.integers(1, 300))
        sequence = rng.random(read) < np.linspace(rng.random(), 0.02, read)
        found, target = int(sequence.sum()) + 1, rng.choice([0.8, 0.95, 1])
        states = (
            Screening.in_one_batch(np.append(sequence, [False] * n) > 0, found, unread - n)
            for n in range(unread + 1)
        )
        first = next(n for n, now in enumerate(states) if recall_test(now, target, trust).may_stop)
        if first:
            start = Screening.in_one_batch(sequence, found, unread)
            assert picks_to_stop(start, target, trust) == first


@pytest.mark.parametrize(
    ("trust", "strategy"), [*((trust, "likeliest") for trust in TRUSTS), ("cautious", "simple")]
)
def test_it_counts_down_to_the_advice(review, trust, strategy):
    set_targets(review, trust=trust)
    label(review, 40)
    review.configure(strategy=strategy)
    forecasts = forecasts_without_a_match(review)
    assert len(forecasts) > 3
    assert forecasts == list(range(len(forecasts), 0, -1))


def test_after_a_second_upload_it_is_close(review):
    label(review, 45)
    review.add_rows([("id", "text"), *((f"new{n}", t) for n, t in enumerate(stories(80, seed=1)))])
    label(review, 15)
    forecasts = forecasts_without_a_match(review)
    errors = np.subtract(forecasts, range(len(forecasts), 0, -1))
    assert np.abs(errors).max() <= 3, errors


def test_there_is_none_while_skips_stand_in_the_way(review):
    label(review, 12)
    for _ in range(4):
        review.answer(review.next(), Kind.SKIP)
    assert review.task().advice.recall.reads_to_stop is None
    assert 0 < review.task().advice.recall.reads_once_decided <= 144


def test_it_never_counts_on_documents_that_were_labelled_in_bulk(review, web):
    label(review, 30)
    unread = review.task().advice.recall.coverage.is_unread.nonzero()[0].tolist()
    api, pages, here = web.api(), web.browser(), f"/questions/{review.question.id}"
    ids = [str(position) for position in unread if position != review.next()][2:]
    api.post("/projects/news/questions/label/batches", json={"ids": ids, "label": "0"})
    assert review.task().advice.recall.reads_to_stop is None
    assert "All 3 that are left" in pages.get(f"{here}/label").text
    label(review, 3)
    assert "the 127 labelled in bulk count as unread" in pages.get(here).text
    assert "The unread include the 127 labelled in bulk" in pages.get(f"{here}/report").text


def test_a_second_reviewer_learns_nothing_of_the_first_answer(review, web):
    bob = review.add_user("Bob", Role.ANNOTATOR)
    label(review, 12)
    review.configure(answers_needed=2)
    api, pages, seen = web.api(bob), web.browser(bob), []
    position = review.next()
    for first in (True, False):
        review.answer(position, first)
        reply = api.post("/projects/news/questions/label/next").json()
        seen.append((reply, pages.get(f"/questions/{review.question.id}/label").text))
    assert seen[0] == seen[1]
    assert (reply["reads_to_stop"], "wait for your second opinion" in seen[0][1]) == (None, True)

    for _ in range(13):
        review.answer(asked := review.next(bob), is_oil(asked), bob)
    seen = []
    for first in (True, False):  # now that he has caught up, and could still undo his answer
        review.answer(asked, first)
        reply = api.post("/projects/news/questions/label/next").json()
        seen.append((reply, pages.get(f"/questions/{review.question.id}/label").text))
    assert seen[0] == seen[1]
    assert (reply["reads_to_stop"], "only leads see them" in seen[0][1]) == (None, True)
    assert 'id="assured"' in web.browser().get(f"/questions/{review.question.id}/label").text
