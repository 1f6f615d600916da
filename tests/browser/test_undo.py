"""Undo takes back the person's latest act, and nothing else."""

import pytest
from playwright.sync_api import expect

from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.corpus import stories
from tests.support.label_page import GLANCE_MS, expect_count, given, press, shown_id

pytestmark = pytest.mark.backend("sqlite")


@pytest.mark.parametrize("reaches_server", [False, True])
@pytest.mark.parametrize("undo_fails_too", [False, True])
def test_undo_after_a_failed_save_takes_back_the_failed_answer(
    study, open_label_page, reaches_server, undo_fails_too
):
    page = open_label_page(stories(9))
    first = shown_id(page)
    press(page, "y")
    second = shown_id(page)

    failing = {"label", *["undo"] * undo_fails_too}

    def fail_once(route):
        if (name := route.request.url.rpartition("/")[2]) not in failing:
            return route.continue_()
        failing.remove(name)
        if reaches_server and name == "label":
            route.fetch()
        return route.abort()

    page.route("**/questions/**", fail_once)
    page.wait_for_timeout(GLANCE_MS)
    page.keyboard.press("n")
    expect(page.get_by_role("alert")).to_contain_text("Your answer is not saved")
    page.keyboard.press("u")
    if undo_fails_too:
        expect(page.get_by_role("alert")).to_contain_text("The undo is not saved")
        page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("status")).to_have_text("Undone.")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert (shown_id(page), given(study)) == (second, {first: "1"})


def test_undo_takes_back_an_answer_to_another_question(study, web, open_label_page):
    study.add_texts(stories(9))
    web.api().post("/projects/news/questions", json={"key": "other"})
    page = open_label_page()
    first = shown_id(page)
    press(page, "y")
    second = shown_id(page)
    page.locator(".other-question").get_by_role("button", name="− No").click()
    expect(page.get_by_role("button", name="− No", pressed=True)).to_be_visible()
    assert given(study, "other") == {second: "0"}
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("your answer to “other”")
    assert (shown_id(page), given(study), given(study, "other")) == (second, {first: "1"}, {})


def test_undo_in_an_old_tab_takes_nothing_back_unasked(study, open_label_page):
    page = open_label_page(stories(9))
    first = shown_id(page)
    press(page, "y")
    other = next(n for n in range(9) if str(n) not in (first, shown_id(page)))
    study.answer(other, "0")
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Nothing was undone")
    press(page, "u")
    assert given(study) == {first: "1"}


def test_notes_stay_in_view_and_outlast_an_undo(study, open_label_page):
    page = open_label_page([f"{text}\n" * 80 for text in stories(3)])
    for note, key in [("Saved with the answer", "y"), ("Only typed", "u")]:
        page.keyboard.press("o")
        page.locator("#note textarea").click(trial=True)  # nothing covers it
        page.keyboard.type(note)
        page.keyboard.press("Escape")
        press(page, key)
    expect(page.locator("#note textarea")).to_have_value("Saved with the answer")
    page.keyboard.press("Escape")
    press(page, "y")
    expect_count(page, 1)
    expect(page.locator("#note textarea")).to_have_value("Only typed")

    page.get_by_role("link", name="Documents", exact=True).click()
    page.locator("tr", has=page.get_by_text("Note", exact=True)).locator(".opens").click()
    expect(page.get_by_label("Note")).to_have_value("Saved with the answer")


def test_passing_on_after_an_undone_correction_keeps_the_earlier_answer(study, open_label_page):
    study.add_texts(stories(3)).answer(0, "1")
    study.answer(0, "0")
    page = open_label_page()
    press(page, "u")
    expect(page.locator(".document-card")).to_contain_text("your earlier answer stands")
    press(page, "s")
    assert (given(study), shown_id(page) != "0") == ({"0": "1"}, True)


def test_a_decision_is_not_shown_as_ones_own_earlier_answer(study, open_label_page):
    study.add_texts(stories(3)).answer(0, "0")
    study.answer(0, Kind.UNSURE)
    study.decide(0, "1", study.add_user("Bo", Role.LEAD))
    page = open_label_page()
    press(page, "u")
    expect(page.locator(".document-card")).to_contain_text("a lead’s decision stands: Yes")


def test_a_note_comes_back_with_its_skipped_document_and_outlasts_a_reload(study, open_label_page):
    study.add_texts(stories(1)).answer(0, Kind.SKIP, note="Find the full text")
    page = open_label_page()
    page.get_by_role("button", name="Go through it again").click()
    expect(page.locator("#note textarea")).to_have_value("Find the full text")
    press(page, "y")
    press(page, "u")
    page.reload()
    expect(page.locator("#note textarea")).to_have_value("Find the full text")
