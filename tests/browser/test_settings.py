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


def test_settings_follow_the_number_of_classes_and_keep_the_strategy(study, web, open_page):
    study.add_texts(stories(8)).answer(0, "1")
    strategy, page = study.question.strategy, open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}/settings")
    page.get_by_label("Guidelines").fill("Typed meanwhile")
    page.get_by_label("New classes").fill("Maybe")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Reasons for excluding")).to_be_hidden()
    for guidelines in ("Typed meanwhile", "Saved with three classes"):
        expect(page.get_by_label("Guidelines")).to_have_value("Typed meanwhile")
        page.get_by_label("Guidelines").fill(guidelines)
        with page.expect_navigation():
            page.get_by_role("button", name="Save").click()
    page.get_by_label("Change Maybe").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Reasons for excluding")).to_be_visible()
    assert study.question.strategy == strategy
