import pytest
from playwright.sync_api import expect

from tests.support.corpus import is_oil, stories

pytestmark = pytest.mark.backend("sqlite")


def test_a_lead_chooses_the_hint_column(study, web, open_page):
    rows = [(text, "yes" if is_oil(n) else "no", "same") for n, text in enumerate(stories(40))]
    study.add_rows([("text", "llm", "source"), *rows], text=["text"])
    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}/settings")
    choice, save = page.get_by_label("Hints"), page.get_by_role("button", name="Save")
    expect(choice.locator("option")).to_have_text(["None", "llm", "source"])
    choice.select_option("source")
    save.click()
    expect(page.get_by_text("tells no rows apart")).to_be_visible()
    choice.select_option("llm")
    save.click()
    expect(page.get_by_text("Rows read with a hint: 40.")).to_be_visible()
    choice.select_option("")
    save.click()
    expect(page.get_by_text("Rows read with a hint")).to_have_count(0)
    assert study.question.hint_column is None
