import csv

import pytest
from playwright.sync_api import expect

from tests.support.corpus import stories
from tests.support.label_page import GLANCE_MS, expect_count, press, shown_id


def join(lead, open_page, name):
    lead.get_by_label("Who it is for").fill(name)
    lead.get_by_role("button", name="Make a link").click()
    expect(lead.get_by_text(f"{name} as annotator")).to_be_visible()
    lead.get_by_role("button", name="Copy").click()
    expect(lead.get_by_role("button", name="Copied")).to_be_visible()
    pasted = lead.get_by_label("Who it is for")
    pasted.press("Control+V")
    page = open_page(pasted.input_value())
    page.get_by_label("Choose a password").fill("long enough")
    page.get_by_role("button", name="Join").click()
    return page


def test_a_study_from_the_invitation_through_a_disagreement_to_the_export(study, web, open_page):
    study.add_texts(stories(3)).configure(guidelines="Count **petrol** too. <b>Not gas.</b>")
    lead = open_page(web.link())
    lead.get_by_role("link", name="Overview").click()
    lead.get_by_role("link", name="Team").click()
    lead.get_by_label("Answers that a document needs").fill("2")
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_role("status")).to_have_text("Saved.")

    one = join(lead, open_page, "First")
    expect(one.locator("#guidelines strong")).to_have_text("petrol")
    expect(one.locator("#guidelines")).to_contain_text("<b>Not gas.</b>")
    disputed = shown_id(one)
    one.keyboard.press("o")
    expect(one.locator("#note textarea")).to_be_focused()
    one.keyboard.type("says nothing usable")  # holds the keys for yes, no, skip and undo
    one.keyboard.press("Escape")
    for key in "yny":
        press(one, key)

    two = join(lead, open_page, "Second")
    assert shown_id(two) == disputed
    assert not {"First", "usable"} & set(two.locator("body").inner_text().split())
    for key in "nny":
        press(two, key)
    expect(two.get_by_role("heading", name="Nothing is left")).to_be_visible()

    lead.reload()
    expect(lead.get_by_role("row", name="First and Second")).to_contain_text("0.40")
    lead.get_by_role("link", name="Settle disagreements").click()
    expect(lead.locator(".opinions li")).to_have_text(
        ["First Yes says nothing usable", "Second No"], use_inner_text=True
    )
    lead.get_by_role("button", name="No").click()
    expect(lead.get_by_text("Decided by Lead:")).to_be_visible()

    lead.get_by_role("link", name="Overview").click()
    lead.locator("#export summary").click()
    with lead.expect_download() as started:
        lead.get_by_role("link", name="Labelled rows").click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        labels = {row["id"]: row["label"] for row in csv.DictReader(file)}
    assert (labels[disputed], sorted(labels.values())) == ("0", ["0", "0", "1"])


@pytest.mark.backend("sqlite")
def test_many_classes_by_number_and_by_name_beside_another_question(study, web, open_page):
    study.add_texts(stories(5))
    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}/settings")
    page.get_by_text("Ask another question").click()
    page.get_by_label("The new question").fill("Which topic?")
    page.get_by_label("Name of its column").fill("topic")
    page.get_by_label("Its classes").fill(
        "\n".join([*(f"Topic {n}" for n in range(1, 12)), "Sugar cane"])
    )
    page.get_by_role("button", name="Add the question").click()

    first = shown_id(page)
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("button", name="Yes", pressed=True)).to_be_visible()
    press(page, "3")
    second = shown_id(page)
    page.keyboard.type("tcane")
    page.wait_for_timeout(GLANCE_MS)
    page.keyboard.press("Enter")
    expect_count(page, 2)
    rows = {row["id"]: (row["label"], row["topic"]) for row in study.export(everything=False)}
    assert rows == {first: ("1", "Topic 3"), second: ("", "Sugar cane")}


@pytest.mark.backend("sqlite")
def test_a_key_shows_why_and_nothing_is_marked_before(study, web, open_page):
    study.add_texts(["crude oil", "wheat harvest", "oil harvest one", "oil harvest two"])
    study.answer(0, "1")
    study.answer(1, "0")
    page = open_page(web.link())
    page.get_by_role("link", name="Label").click()
    expect(page.locator("#document .text")).to_contain_text("oil harvest")
    expect(page.locator("mark")).to_have_count(0)
    page.keyboard.press("w")
    expect(page.locator(".text mark.yes", has_text="oil")).to_be_visible()
    expect(page.locator(".text mark.no", has_text="harvest")).to_be_visible()
    press(page, "y")
    expect(page.locator(".text mark").first).to_be_visible()
