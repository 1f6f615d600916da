"""An old page never overwrites newer work, and no answer changes unseen."""

import pytest
from playwright.sync_api import expect

from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.corpus import is_oil, stories
from tests.support.label_page import expect_count, given, press, shown_id
from tests.support.tables import PUBMED, SCOPUS, add_tables

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def visit(study, web, open_page):
    def visit(path, user=None):
        page = open_page(web.link(user))
        page.goto(f"{web.url}/questions/{study.question.id}{path}")
        return page

    return visit


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def test_classes_are_changed_in_settings(study, visit):
    study.add_texts(stories(3)).configure(classes=["Oil", "Grain", "Metal"])
    study.answer(0, "2")
    page = visit("/settings")
    page.get_by_label("New classes").fill("Sports\nTravel")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Added.")
    page.get_by_label("Change Metal").click()
    page.get_by_label("Move its documents to").select_option("Travel")
    click(page, "Merge")
    expect(page.get_by_text("counts as Travel")).to_be_visible()
    assert given(study) == {"0": "Travel"}
    click(page, "Bring back Metal")
    expect(page.get_by_role("status")).to_have_text("Brought back.")
    assert given(study) == {"0": "Metal"}

    page.get_by_label("Change Metal").click()
    page.get_by_label("Its answers stay with it").fill("Ore")
    study.configure(classes=["Metal", "Oil", "Grain"])
    click(page, "Rename")
    expect(page.get_by_text("Nothing was saved")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "button", "newer"),
    [
        ("/settings", "Save", {"guidelines": "Newer"}),
        ("/team", "Save", {"answers_needed": 3}),
    ],
)
def test_an_older_form_saves_nothing(study, visit, path, button, newer):
    study.add_texts(stories(3))
    page = visit(path)
    study.configure(**newer)
    revision = study.question.revision
    click(page, button)
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    assert study.question.revision == revision


def test_an_open_labelling_screen_stores_no_other_class_than_the_one_clicked(
    study, open_label_page
):
    study.add_texts(stories(3)).configure(classes=["Oil", "Grain", "Metal"])
    page = open_label_page()
    study.configure(classes=["Grain", "Metal", "Oil"])
    press(page, "1")
    expect(page.get_by_role("status")).to_contain_text("classes have just changed")
    assert given(study) == {}
    first = shown_id(page)
    press(page, "3")
    assert given(study) == {first: "Oil"}


def test_keys_work_after_a_class_was_found_by_its_name(study, open_label_page):
    names = ["top up", *(f"class {letter}" for letter in "abcdefghi"), "other"]
    study.add_texts(stories(4)).configure(classes=names)
    page = open_label_page()
    page.keyboard.type("to")
    press(page, "Enter")
    press(page, "1")
    assert sorted(given(study).values()) == ["other", "top up"]
    press(page, "u")
    expect_count(page, 1)


def test_another_question_is_asked_only_while_it_needs_an_answer(study, web, open_label_page):
    study.add_texts(stories(1))
    web.api().post("/projects/news/questions", json={"key": "other"})
    colleague, url = web.api(study.add_user("Bo", Role.ANNOTATOR)), "/projects/news/questions/other"
    page = open_label_page()
    tab = page.context.new_page()
    colleague.post(f"{url}/next").raise_for_status()
    tab.goto(page.url)
    expect(tab.locator(".other-question")).to_have_count(0)
    colleague.put(f"{url}/labels/0", json={"label": "1"}).raise_for_status()
    tab.reload()
    expect(tab.locator(".other-question")).to_have_count(0)
    page.locator(".other-question").get_by_role("button", name="− No").click()
    expect(page.get_by_text("Someone else has just taken")).to_be_visible()
    assert given(study, "other") == {"0": "1"}


def test_a_documents_page_shows_a_decision_and_a_lead_can_change_it_there(study, visit):
    study.add_texts(stories(3)).answer(0, "0")
    study.answer(0, "0", annotator := study.add_user("Bo", Role.ANNOTATOR))
    study.decide(0, "1")
    expect(visit("/documents/0", annotator).get_by_text("A lead decided: Yes")).to_be_visible()
    expect(visit("/label").locator("#count")).to_contain_text("1 Yes, 0 No")
    page = visit("/documents/0")
    expect(page.get_by_role("button", pressed=True)).to_have_text("+ Yes")
    click(page, "− No")
    expect(page.get_by_role("button", pressed=True)).to_have_text("− No")
    assert given(study) == {"0": "0"}


def test_disagreements_go_on_count_down_and_keep_another_leads_decision(study, visit):
    study.add_texts(stories(23))
    for position in range(23):
        study.answer(position, Kind.UNSURE)
    page = visit("/disputes")
    study.decide(0, "1", study.add_user("Bo", Role.LEAD))
    click(page, "− No")
    expect(page.get_by_text("decided after you opened the page")).to_be_visible()
    expect(page.get_by_role("link", name="To decide")).to_have_text("To decide (22)")
    assert given(study) == {"0": "1"}
    page.get_by_role("link", name="More").click()
    expect(page.locator(".entry")).to_have_count(3)


def test_more_answers_are_asked_for_only_after_a_warning(study, visit):
    study.add_texts(stories(3)).answer(0, "1")
    page = visit("/team")
    page.get_by_label("Answers that a document needs").fill("2")
    click(page, "Save")
    expect(page.get_by_text("1 labelled document would need more answers")).to_be_visible()
    assert (given(study), study.question.answers_needed) == ({"0": "1"}, 1)
    click(page, "anyway")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert (given(study), study.question.answers_needed) == ({}, 2)


def test_opposite_labels_are_merged_only_after_a_warning(study, visit):
    add_tables(study, SCOPUS, PUBMED)
    study.answer(0, "1")
    study.answer(2, "0")
    page = visit("/merges")
    page.locator("#merged-2").click()
    expect(page.get_by_text("These references have different labels")).to_be_visible()
    expect(page.get_by_role("link", name="Merged")).to_have_text("Merged (0)")
    click(page, "Merge anyway")
    expect(page.get_by_role("link", name="Merged")).to_have_text("Merged (1)")


@pytest.mark.parametrize(
    ("goal", "path", "button", "newer"),
    [
        ("find-all", "", "Save", {"recall": 0.8}),
        ("find-all", "", "Save", {"trust": "bold"}),
        ("classify", "/threshold", "Use this threshold", {"threshold": 0.5}),
    ],
)
def test_an_older_form_moves_no_target(study, web, visit, goal, path, button, newer):
    study.add_texts(stories(12)).configure(goal=goal)
    for position in range(6):
        study.answer(position, is_oil(position))
    study.workspace.selection.model(study.question, wait_for_features=True)
    api, url = web.api(), "/projects/news/questions/label/targets"

    def save(page):
        if goal == "find-all":
            page.get_by_text("Change the target", exact=True).click()
        with page.expect_response(lambda reply: reply.request.method == "POST") as sent:
            click(page, button)
        return sent.value.ok

    older = visit(path)
    stored = api.patch(url, json=newer).raise_for_status().json()
    assert not save(older)
    expect(older.get_by_text("Nothing was saved")).to_be_visible()
    assert save(visit(path))
    assert api.get(url).json() == stored
