import pytest
from playwright.sync_api import expect

from tests.support.corpus import stories

pytestmark = pytest.mark.backend("sqlite")


def test_from_a_search_to_a_batch_and_back(study, web, open_page):
    study.add_texts(stories(240))
    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}/documents")
    page.get_by_label("Search the documents").fill("-oil -crude -barrel -opec -refinery -pipeline")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").first).to_have_text("180 documents")

    page.locator("#row-1 .opens").click()
    opened = page.get_by_label("The opened document")
    page.route("**/answers", lambda route: route.abort())
    opened.get_by_role("button", name="Yes").click()
    expect(page.locator("#failure")).to_contain_text("not saved")
    page.locator("#row-2 .opens").click()  # which would lose the answer
    page.unroute("**/answers")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#said-1")).to_have_text("Yes")
    expect(opened.get_by_label("All answers")).to_have_text("Lead: Yes")
    opened.get_by_role("heading", name="Document 1").click()
    page.keyboard.press("j")
    expect(page.locator("tr[aria-current]")).not_to_have_id("row-1")
    page.keyboard.press("Escape")
    expect(page.locator("tr[aria-current]")).to_have_count(0)

    ticks = page.get_by_label("Select document")
    ticks.nth(0).click()
    ticks.nth(3).click(modifiers=["Shift"])
    expect(page.locator("#selection")).to_contain_text("4 selected")
    page.get_by_label("Select all 180 that match").check()
    page.get_by_text("Label as").click()
    page.locator("#selection").get_by_role("button", name="No").dblclick()
    expect(page.get_by_text("Labelled 180 documents at once")).to_be_visible()
    assert study.labels().count("0") == 180
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("The batch is undone")).to_be_visible()
    assert [label for label in study.labels() if label] == ["1"]

    page.locator("summary", has_text="Columns").click()
    page.get_by_label("Column", exact=True).select_option("id")
    page.get_by_label("Test").select_option("<=")
    page.get_by_label("Value").fill("4")
    page.get_by_role("button", name="Add the filter").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("link", name="id is at most 4").click()
    page.locator("#row-1 .opens").click()
    page.get_by_role("link", name="More like this").click()
    expect(page.get_by_text("most alike")).to_be_visible()
