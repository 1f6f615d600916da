import html
import re

import pytest

from halver.selection import question_model
from tests.support.audits import answer_sample, start
from tests.support.corpus import is_oil, stories
from tests.support.stages import Stages
from tests.support.web import words

pytestmark = pytest.mark.backend("sqlite")


def with_cards(browser, here):
    page = browser.get(here).raise_for_status().text
    later = re.findall(r'hx-get="([^"]+)" hx-trigger="load"', page)
    return page + "".join(browser.get(url).raise_for_status().text for url in later)


def test_every_count_opens_as_many_documents(study, web):
    rows = [(text, "ab"[n % 3 == 0], "01/02/2024") for n, text in enumerate(stories(120))]
    study.add_rows([("text", "label_score", "day"), *rows], text=["text"])
    for position in range(24):
        study.answer(position, is_oil(position))
    start(study)
    answer_sample(study, lambda n: is_oil(n) != (n % 5 == 0))
    browser, here = web.browser(), f"/questions/{study.question.id}"
    links = re.findall(r'href="([^"]+/documents\?[^"]+)"[^>]*>(\d+)[< ]', with_cards(browser, here))
    assert len(links) >= 10
    for url, count in links:
        assert re.search(rf"\b{count} documents?\b", words(browser.get(html.unescape(url)))), url
    assert "day-first or month-first" in words(browser.get(f"{here}/audits/1/shares?by=day"))


def test_slow_fits_come_after_the_page_and_cards_follow_a_correction(study, web, monkeypatch):
    study.add_texts(stories(60))
    for position in range(24):
        study.answer(position, is_oil(position))
    monkeypatch.setattr(question_model, "EXACT_LABELS", 10)
    browser, here = web.browser(), f"/questions/{study.question.id}"
    assert "Seeing whether the model has settled" in words(browser.get(here))
    assert "too early to tell" in with_cards(browser, here)
    assert "Yes 6 9 No 18 27" in words(browser.get(f"{here}/class-counts"))
    for position in range(24):
        study.answer(position, not is_oil(position))
    assert "Yes 18 27 No 6 9" in words(browser.get(f"{here}/class-counts"))


def test_a_full_text_stage_shows_its_progress_and_no_model(study, web):
    study.add_texts(stories(12)).configure(goal="find-all")
    stages = Stages(study, web)
    stages.include(0, 4, 8)
    stages.assess(0)
    stages.assess(4, "0")
    page = with_cards(web.browser(), stages.here)
    assert "with 1 to go" in page and "PRISMA flow" in page and "Labels over time" in page
    assert "Telling words" not in page and "The current model" not in page
