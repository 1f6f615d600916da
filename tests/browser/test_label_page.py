import pytest
from playwright.sync_api import expect

from halver.store.projects import Role
from tests.support.corpus import stories
from tests.support.label_page import GLANCE_MS, expect_count, given, press, shown_id

pytestmark = pytest.mark.backend("sqlite")


def test_skip_undo_and_a_change_in_the_history(study, open_label_page):
    page = open_label_page(stories(9))
    first = shown_id(page)
    press(page, "y")
    second = shown_id(page)
    press(page, "s")
    expect(page.locator(".recent li")).to_have_count(2)
    press(page, "u")
    assert shown_id(page) == second
    press(page, "n")
    assert given(study) == {first: "1", second: "0"}

    page.get_by_role("link", name="Documents", exact=True).click()
    page.locator(f"#row-{first} .opens").click()
    page.get_by_role("button", name="− No").click()
    expect(page.locator(f"#said-{first}")).to_have_text("No")
    assert given(study) == {first: "0", second: "0"}


def test_a_double_press_or_a_held_key_labels_one_document(study, open_label_page):
    page = open_label_page(stories(9))
    first = shown_id(page)
    # One more press while the request is out, and one the moment the next document shows.
    page.evaluate(
        """() => {
          const press = () => document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key: "y", bubbles: true }));
          document.addEventListener("htmx:afterSettle", press, { once: true });
          document.addEventListener("htmx:afterRequest", press, { once: true });
          document.addEventListener("htmx:beforeSend", press, { once: true });
        }"""
    )
    page.keyboard.down("y")
    expect_count(page, 1)
    page.wait_for_timeout(GLANCE_MS)
    page.keyboard.down("y")
    page.keyboard.up("y")
    second = shown_id(page)
    press(page, "n")
    assert given(study) == {first: "1", second: "0"}


def test_a_second_tab_neither_overwrites_nor_labels_an_unseen_document(study, open_label_page):
    page = open_label_page(stories(9))
    first, tab = shown_id(page), page.context.new_page()
    tab.goto(page.url)
    press(page, "y")
    press(tab, "n")
    expect(tab.get_by_role("status")).to_contain_text("already answered")
    assert (given(study), shown_id(tab)) == ({first: "1"}, shown_id(page))


@pytest.mark.parametrize("reaches_server", [False, True])
def test_a_failed_save_is_shown_and_a_retry_stores_it_once(study, open_label_page, reaches_server):
    page = open_label_page(stories(9))
    first = shown_id(page)

    def lose(route):
        if reaches_server:
            route.fetch()
        route.abort()

    page.route("**/label", lose)
    page.keyboard.press("n")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    assert shown_id(page) == first
    page.unroute("**/label")
    page.get_by_role("button", name="Try again").click()
    expect_count(page, 1)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert given(study) == {first: "0"}


def test_on_a_phone_the_buttons_stay_in_view_and_hebrew_runs_right_to_left(open_label_page):
    text = "שלום עולם, זהו מסמך ארוך.\n" * 300 + "x" * 500
    page = open_label_page(
        [text], viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True
    )
    for name in ("Yes", "− No", "Skip", "Undo"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    expect(page.locator("#document .text")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Yes").tap()
    expect(page.get_by_role("heading", name="Nothing is left")).to_be_visible()


def test_the_document_stays_while_an_answer_to_another_question_is_unsaved(
    study, web, open_label_page
):
    page = open_label_page(stories(3))
    web.api().post("/projects/news/questions", json={"key": "other"})
    page.reload()
    first = shown_id(page)
    page.route("**/others/*", lambda route: route.abort())
    page.locator(".other-question").get_by_role("button", name="No").click()
    page.keyboard.press("y")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    page.unroute("**/others/*")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "y")
    [row] = study.export(everything=False)
    assert (row["id"], row["label"], row["other"]) == (first, "1", "0")


def test_a_waiting_screen_shows_the_document_once_it_is_free(study, web, open_page):
    study.add_texts(stories(1))
    other = study.add_user("Bo", Role.ANNOTATOR)
    study.next(other)
    page = open_page(web.link())
    page.get_by_role("link", name="Label").click()
    expect(page.get_by_role("heading", name="Other people are reading")).to_be_visible()
    web.api(other).put("/projects/news/questions/label/skips/0").raise_for_status()
    assert shown_id(page) == "0"
    press(page, "y")
    assert given(study) == {"0": "1"}


@pytest.mark.parametrize(("button", "count"), [("#class-0", 3), ("#undo", 1)])
def test_a_double_click_acts_once_though_the_reply_comes_between(
    study, open_label_page, button, count
):
    page = open_label_page(stories(9))
    press(page, "y")
    press(page, "n")
    page.wait_for_timeout(GLANCE_MS)
    page.click(button)
    expect_count(page, count)
    page.wait_for_timeout(GLANCE_MS)
    page.evaluate("addEventListener('submit', () => { window.wasSent = true; }, true)")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert not page.evaluate("window.wasSent")
    assert len(given(study)) == count


def test_a_note_to_another_question_is_saved_before_its_document_leaves(
    study, web, open_label_page
):
    study.add_texts(stories(3))
    web.api().post("/projects/news/questions", json={"key": "other"})
    page = open_label_page()
    beside = page.locator(".other-question")
    beside.get_by_role("button", name="− No").click()
    beside.get_by_text("Note", exact=True).click()
    beside.get_by_label("Note").fill("Typed, and no more")
    page.keyboard.press("Escape")
    press(page, "y")
    assert "Typed, and no more" in web.api().get("/projects/news/answers").text
