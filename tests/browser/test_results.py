# ruff: noqa: F811
import pytest
from playwright.sync_api import expect

from halver.store.answers import Kind
from tests.support.audits import answer_sample, trained  # noqa: F401
from tests.support.corpus import is_oil
from tests.support.label_page import press, shown_id
from tests.support.reviews import label, review, set_targets  # noqa: F401

pytestmark = pytest.mark.backend("sqlite")
_COLOUR = "canvas => Chart.getChart(canvas).data.datasets[0].borderColor"


def test_a_lead_checks_the_quality_and_moves_the_threshold(trained, web, open_page):
    page = open_page(web.link(), color_scheme="dark")
    page.goto(f"{web.url}/questions/{trained.question.id}")
    expect(page.locator("#words > .yes")).to_contain_text("crude")
    dark = page.locator("canvas").evaluate(_COLOUR)
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Over time").click()
    expect(page.get_by_role("img", name="24 labels since")).to_be_visible()
    page.get_by_role("button", name="Scores").click()
    assert page.get_by_role("img", name="of the 176").evaluate(_COLOUR) != dark
    page.get_by_role("link", name="Plan an audit").click()
    page.get_by_label("100 answers").check()
    page.get_by_role("button", name="Start the audit").click()
    expect(page.locator("#advice")).to_contain_text("0 of 100")
    press(page, "y" if is_oil(shown_id(page)) else "n")
    expect(page.locator("#advice")).to_contain_text("1 of 100")
    answer_sample(trained)

    page.get_by_role("link", name="Overview", exact=True).click()
    expect(page.locator("#quality")).to_contain_text("Precision")
    page.get_by_label("Column to group by").select_option("id")
    expect(page.get_by_role("img", name="Share of Yes by id")).to_be_visible()
    count = (cell := page.locator("#confusion .right a").first).inner_text()
    cell.click()
    expect(page.locator("main")).to_contain_text(f"{count} documents")
    page.go_back()
    page.get_by_role("link", name="Threshold", exact=True).click()
    page.get_by_role("slider").fill("-0.4")
    expect(page.locator("#effect")).to_contain_text("At -0.4,")
    page.get_by_role("button", name="Use this threshold").click()
    expect(page.locator("#status")).to_contain_text("The threshold has moved")


def test_a_lead_follows_the_results_to_the_skip_that_holds_the_stop_back(review, web, open_page):
    set_targets(review, recall=0.95)
    label(review, 8)
    review.answer(skipped := review.next(), Kind.SKIP)
    while not review.task().advice.recall.is_held_back:
        label(review, 1)
    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{review.question.id}")
    page.get_by_role("link", name="Answer the 1 skipped document").click()
    page.get_by_role("button", name="Bring back what I skipped").click()
    expect(page.locator("#advice")).to_contain_text("This is one that was skipped")
    assert int(shown_id(page)) == skipped
