"""Reasons, highlighted words and further questions, as a person uses them."""

import pytest
from playwright.sync_api import expect

from halver.store.projects import Role
from tests.support.corpus import stories
from tests.support.label_page import GLANCE_MS, given, press, shown_id

pytestmark = pytest.mark.backend("sqlite")


def test_reasons_and_words_from_the_settings_to_the_export(study, web, open_label_page):
    study.add_texts([f"A <b>randomised</b> trial in rats. {text}" for text in stories(9)])
    study.configure(goal="find-all")
    page, here = open_label_page(), f"{web.url}/questions/{study.question.id}"
    page.goto(f"{here}/settings")
    page.get_by_label("More reasons").fill("Wrong population\nWrong desgin")
    page.get_by_role("button", name="Keep these reasons").click()
    page.get_by_label("For inclusion").fill("random*")
    page.get_by_label("Against inclusion").fill("rat, mouse")
    page.get_by_role("button", name="Keep these words").click()
    expect(page.get_by_text("Saved.")).to_have_count(2)

    page.goto(f"{here}/label")
    expect(page.locator(".text mark.yes")).to_have_text("randomised")
    expect(page.locator(".text mark.no")).to_have_text("rats")
    place = page.locator("#class-1").bounding_box()
    press(page, "y")
    excluded = shown_id(page)
    press(page, "1")
    press(page, "u")
    assert (shown_id(page), page.locator("#class-1").bounding_box()) == (excluded, place)
    press(page, "2")
    expect(page.locator("#since-include")).to_have_text("1")
    expect(page.locator("#forecast")).to_contain_text("7 more to read")

    tab = page.context.new_page()
    tab.goto(f"{here}/settings")
    tab.get_by_label("Reason 2").fill("Wrong design")
    tab.get_by_role("button", name="Keep these reasons").click()
    tab.get_by_role("button", name="Rename it on those answers").click()
    expect(tab.get_by_text("Saved.")).to_be_visible()
    press(page, "2")
    expect(page.locator("#notice")).to_contain_text("The reasons have just changed")
    assert given(study, "label_reason") == {excluded: "Wrong design"}

    ann = study.add_user("Ann", Role.ANNOTATOR)
    study.answer(int(excluded), False, ann, reason="Wrong population")
    page.goto(f"{here}/disputes")
    page.get_by_role("link", name="Different reasons (1)").click()
    expect(page.get_by_role("button", name="Wrong population", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Wrong design").click()
    expect(page.get_by_text("Decided by")).to_be_visible()
    assert given(study, "label_reason") == {excluded: "Wrong design"}


def test_further_questions_have_keys_and_a_later_stage_needs_a_reason(study, web, open_label_page):
    study.add_texts(stories(3))
    api, topics = web.api(), [f"Topic {letter}" for letter in "abcdefghijkl"]
    for settings in [
        {"key": "urgent", "guidelines": "Money is **at risk**."},
        {"key": "topic", "classes": topics},
        {"key": "secret", "hidden": True},
        {"key": "full", "follows": "label", "reasons": ["Too old"]},
    ]:
        api.post("/projects/news/questions", json=settings).raise_for_status()
    page = open_label_page()
    first = shown_id(page)
    expect(page.locator(".other-question h2")).to_have_text(["urgent", "topic"])
    expect(page.locator("#guidelines strong")).to_have_text("at risk")
    for key in ("b", "c", "k", "Enter"):
        page.keyboard.press(key)
    press(page, "y")
    assert (given(study, "urgent"), given(study, "topic")) == ({first: "0"}, {first: "Topic k"})

    refused = api.put(f"/projects/news/questions/full/labels/{first}", json={"label": "0"})
    assert (refused.is_client_error, "needs a reason" in refused.text) == (True, True)
    page.goto(f"{web.url}/questions/{study.question.id + 4}/label")
    page.wait_for_timeout(GLANCE_MS)
    page.keyboard.press("n")
    expect(page.locator("#reasons")).to_be_focused()
    press(page, "1")
    assert (given(study, "full"), given(study, "full_reason")) == ({first: "0"}, {first: "Too old"})
