import csv

import pytest
from playwright.sync_api import expect

from tests.support.corpus import is_oil, stories, write_csv, write_texts
from tests.support.label_page import expect_count, press, shown_id
from tests.support.tables import PUBMED, SCOPUS


def download(page, name, role="link"):
    with page.expect_download() as started:
        page.get_by_role(role, name=name).click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_the_first_start_to_the_export(halver, open_page, tmp_path):
    page = open_page(halver.serve().link)
    page.locator("[type=file]").set_input_files(write_texts(tmp_path / "news.csv", stories(120)))
    expect(page.get_by_text("text from “text”")).to_be_visible()
    page.get_by_label("What do you want to know").fill("Is this about oil?")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_role("heading", name="Is this about oil?")).to_be_visible()

    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("crude")
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_have_text("crude")
    page.locator(".opens").first.click()
    page.get_by_label("The opened document").get_by_role("button", name="Yes").click()
    expect(page.get_by_role("button", name="Yes", pressed=True)).to_have_count(1)
    page.get_by_role("navigation", name="Project").get_by_role("link", name="Label").click()
    expect_count(page, 1)

    page.evaluate("window.sameLoad = true")
    for _ in range(15):
        press(page, "+" if is_oil(shown_id(page)) else "-")
    expect_count(page, 16)
    assert page.evaluate("window.sameLoad")

    page.get_by_role("link", name="Overview").click()
    page.locator("#export summary").click()
    labelled = download(page, "Labelled rows")
    assert [row["label"] for row in labelled] == [str(int(is_oil(row["id"]))) for row in labelled]
    assert len(labelled) == 16
    rows = download(page, "Every row")
    assert [row["text"] for row in rows] == stories(120)
    assert sum((row["label_predicted"] == "1") == is_oil(row["id"]) for row in rows) >= 110


@pytest.mark.backend("sqlite")
def test_the_example_takes_one_click(halver, open_page):
    page = open_page(halver.serve().link)
    page.get_by_role("button", name="Try the example").click()
    page.get_by_role("button", name="Yes").click()
    expect_count(page, 1)
    assert "model-written" in page.title()


@pytest.mark.backend("sqlite")
def test_a_dropped_file_that_cannot_be_read_says_why(web, open_page):
    page = open_page(web.link())
    files = page.evaluate_handle(
        """() => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(['id,text\\n1,"Never closed\\n2,Fine\\n'], "bad.csv"));
          return transfer;
        }"""
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})
    expect(page.locator(".unreadable .notice")).to_contain_text("quot")
    page.get_by_label("Separator").fill("tab")
    page.keyboard.press("Enter")
    expect(page.locator(".first-rows")).to_contain_text("Never closed")


@pytest.mark.backend("sqlite")
def test_the_api_reference_works_without_the_internet(web, open_page):
    page = open_page(f"{web.url}/docs")
    expect(page.get_by_text("Next Document")).to_be_visible()


@pytest.mark.backend("sqlite")
def test_two_searches_are_imported_with_their_labels_merged_and_exported(
    halver, open_page, tmp_path
):
    page = open_page(halver.serve().link)
    files = [write_csv(tmp_path / "scopus.csv", SCOPUS), write_csv(tmp_path / "pubmed.csv", PUBMED)]
    page.locator("[type=file]").set_input_files(files)
    expect(page.get_by_label("A systematic review")).to_be_checked()
    page.get_by_text("Change", exact=True).first.click()
    page.get_by_label("Labels you already have").first.select_option("year")
    page.get_by_label("Each stands for include or for exclude").check()
    page.get_by_role("combobox", name="2019").select_option("1")
    page.get_by_role("combobox", name="2020").select_option("none")
    page.get_by_role("button", name="Start labelling").click()

    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_role("link", name="Review them").click()
    page.get_by_role("button", name="Merge", exact=True).first.click()
    expect(page.get_by_role("button", name="Merge", pressed=True)).to_have_count(1)
    page.get_by_role("link", name="Overview", exact=True).click()
    page.locator("#export summary").click()
    page.get_by_role("link", name="Other formats").click()
    page.get_by_role("combobox", name="Rows").select_option("positives")
    assert [row["id"] for row in download(page, "Download", "button")] == ["p1"]
    page.get_by_label("Leave out duplicates").uncheck()
    rows = download(page, "Download", "button")
    assert [(row["id"], row["halver_duplicate_of"]) for row in rows] == [("s1", "p1"), ("p1", "")]


@pytest.mark.backend("sqlite")
def test_the_lead_is_asked_before_a_shown_column_costs_a_label(study, web, open_page):
    study.add_rows([("text", "shop"), ("Good food", "a"), ("Good food", "b")])
    study.answer(0, "1")
    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}/data")
    page.get_by_role("checkbox", name="shop").check()
    page.get_by_role("button", name="Save the columns").click()
    expect(page.get_by_text("would lose it: 1")).to_be_visible()
    assert study.labels() == ["1", "1"]
    page.get_by_role("button", name="Change the columns anyway").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert study.labels() == ["1", ""]
