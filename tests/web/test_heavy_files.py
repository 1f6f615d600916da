"""Small files that are huge once read."""

import io
import zipfile

import openpyxl
import pytest

pytestmark = pytest.mark.backend("sqlite")

TEXTS = ["The bus was late.", "New benches.", "Open on Sundays."]


def saved(book):
    book.save(file := io.BytesIO())
    return file


def filled_down(rows):
    """One long text in every row, which a workbook stores once."""
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    cells = '<row><c t="s"><v>0</v></c></row>' * rows
    with zipfile.ZipFile(saved(openpyxl.Workbook())) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {space}><sheetData>{cells}</sheetData></worksheet>"
    )
    parts["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{'word ' * 6400}</t></si></sst>"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in parts.items():
            book.writestr(name, content)
    return file


def preview(web, file):
    return web.api().post("/uploads", files={"file": ("a.xlsx", file.getvalue())})


def test_a_workbook_that_needs_too_much_memory_is_refused_and_the_next_is_read(web, settings):
    refusal = preview(web, filled_down(100_000))
    assert refusal.status_code == 422
    assert "needs more than 1.5 GB of memory" in refusal.json()["detail"]
    assert list(settings.folder("uploads").iterdir()) == []
    assert preview(web, filled_down(3)).is_success


def test_a_stray_far_cell_neither_hides_the_table_nor_makes_its_sheet_the_largest(web):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["B500000"] = "Notes", "x"
    table = book.create_sheet("Comments")
    for text in ["text", *TEXTS]:
        table.append([text])
    table["C1048576"] = "x"
    reply = preview(web, saved(book)).raise_for_status()
    assert [text for text in TEXTS if text in reply.text] == TEXTS
