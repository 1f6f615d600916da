import pytest
from playwright.sync_api import expect

from tests.support.documents import pdf_of, word_of


@pytest.mark.backend("sqlite")
def test_a_folder_is_dropped_or_chosen_and_split(halver, open_page, tmp_path):
    (may := tmp_path / "post" / "may").mkdir(parents=True)
    (may / "a.pdf").write_bytes(pdf_of("The bus was late.\n\nIt rained too."))
    (may / "scan.pdf").write_bytes(pdf_of(""))
    (may.parent / "b.docx").write_bytes(word_of("Fish &amp;amp; chips"))
    for number in range(120):  # more than a browser lists at once
        (may / f"note{number}.txt").write_text(f"Note {number}")
    page = open_page(halver.serve().link)
    home = page.url

    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(may.parent)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})
    expect(page.get_by_text("122 rows")).to_be_visible()

    page.goto(home)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(may.parent)
    expect(page.get_by_text('Left out 1 file: "post/may/scan.pdf"')).to_be_visible()
    first = page.locator(".first-rows article").first
    expect(first).to_have_text("Fish & chips")
    page.get_by_label("Keep markup").check()
    expect(first).to_have_text("Fish &amp; chips")
    page.get_by_label("A document is").select_option("paragraph")
    expect(page.get_by_text("123 rows")).to_be_visible()
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_text("Added 123 documents")).to_be_attached()
    exported = halver.run("export", "--project", "post", "--all")
    assert "post/may/a.pdf:2,post/may/a.pdf,It rained too.,may" in exported
