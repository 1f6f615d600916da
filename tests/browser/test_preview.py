import pytest
from playwright.sync_api import expect

from tests.support.corpus import stories, write_csv


@pytest.mark.backend("sqlite")
def test_the_yes_is_chosen_and_a_corrected_export_comes_back(halver, open_page, tmp_path):
    rows = [("Oil is dear", "ham"), ("Win a café", "spam"), ("Rain fell", "ham")]
    page = open_page(halver.serve().link)
    mail = write_csv(tmp_path / "mail.csv", [("text", "kind"), *rows])
    page.locator("[type=file]").set_input_files(mail)
    page.get_by_label("Labels you already have").select_option("kind")
    yes = page.get_by_label("Which is the yes?")
    expect(yes.locator(":checked")).to_have_text("spam")
    yes.select_option(label="ham")
    page.get_by_text("Change", exact=True).click()
    page.get_by_label("Encoding").select_option("cp1252")
    expect(page.get_by_role("cell", name="Win a cafÃ©")).to_be_visible()
    page.get_by_label("Encoding").select_option("utf-8")
    expect(page.get_by_role("cell", name="Win a café")).to_be_visible()
    expect(yes.locator(":checked")).to_have_text("ham")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_text('The yes, which exports write as 1: "ham".')).to_be_attached()

    exported = halver.run("export", "--project", "mail")
    (corrected := tmp_path / "corrected.csv").write_text(exported.replace("-3,1", "-3,0"))
    page.get_by_role("link", name="Data").click()
    page.locator("[type=file]").set_input_files(corrected)
    expect(page.get_by_role("radio", name="Update that document")).to_be_checked()
    expect(page.get_by_label("Labels you already have")).to_have_value("label")
    expect(page.get_by_text("What do your labels mean?")).to_be_visible()
    page.get_by_role("button", name="Add the documents").click()
    expect(page.get_by_text("Labels changed: 1.")).to_be_attached()
    lines = halver.run("export", "--project", "mail").splitlines()
    assert [line[-1] for line in lines[1:]] == ["1", "0", "0"]


@pytest.mark.backend("sqlite")
def test_classes_are_typed_or_found_and_rows_are_removed(halver, open_page, tmp_path):
    rows = [("text", "sent"), *((text, "03/04/2024") for text in stories(40))]
    page, news = open_page(halver.serve().link), write_csv(tmp_path / "news.csv", rows)
    page.locator("[type=file]").first.set_input_files(news)
    page.get_by_label("Sorting into classes").check()
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_text("Type two classes or more")).to_be_visible()
    page.get_by_label("Month first: 4 March 2024").check()
    page.get_by_label("The classes, one on each line").fill("Oil\nWheat\nOther")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_role("button", name="Wheat")).to_be_visible()

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Documents", exact=True).click()
    page.get_by_label("Select document halver-2", exact=True).check()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_label("Select document halver-2", exact=True)).to_have_count(0)
    page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_label("Month first")).to_be_checked()
    page.get_by_role("link", name="1 removed").click()
    page.get_by_label("halver-2").check()
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_text("Brought back 1 row")).to_be_visible()

    page.get_by_role("link", name="Halver").click()
    page.locator("[type=file]").first.set_input_files(news)
    page.get_by_label("Sorting into classes").check()
    page.get_by_label("I don’t know the classes yet").check()
    page.get_by_role("button", name="Show the themes").click()
    page.wait_for_url("**/themes*")
