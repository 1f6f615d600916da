import io
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from halver.formats import limits

ROWS = [["id", "text"], ["007", "Cold, late\nand small."], ["8", " Fine "]]

OPEN_DOCUMENT = """<?xml version="1.0"?>
<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:body><office:spreadsheet><table:table table:name="One">{}</table:table>
</office:spreadsheet></office:body></office:document-content>"""


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Guests, by month"], [], *ROWS[:2], [], ["", " "], ROWS[2]],
        [[], *([None, *row] for row in ROWS)],
    ],
)
def test_place_of_the_table_does_not_matter(values, rows):
    assert values(workbook(One=rows), "a.xlsx") == ROWS


def test_rows_know_their_number_in_the_sheet(opened):
    table = opened(workbook(One=[[], [], *ROWS]), "no extension")
    assert [row.line for row in table.rows()] == [4, 5]


def test_missing_header_loses_no_row(values):
    assert values(workbook(One=[["Too loud."], ["Fine."]]))[1:] == [["Too loud."], ["Fine."]]


def test_values_are_spelled_as_people_see_them(values):
    seen = {
        "12": 12.0,
        "0.8": 0.1 + 0.7,
        "0.00001": 1e-5,
        "123456789012345": 123456789012345,
        "TRUE": True,
        "2024-05-01": date(2024, 5, 1),
        "2024-05-01T09:30:00": datetime.combine(date(2024, 5, 1), time(9, 30)),
        "09:30:00": time(9, 30),
        "26:05:00": timedelta(hours=26, minutes=5),
        "#N/A": "#N/A",
        "'=1+1": "'=1+1",
    }
    rows = [["halver_id", "value"], *(["x", value] for value in seen.values())]
    assert [row[1] for row in values(workbook(One=[["Title"], *rows]))[1:]] == list(seen)


def test_id_that_the_spreadsheet_has_rounded_gets_a_note(opened):
    (note,) = opened(workbook(One=[ROWS[0], [1234567890123450000, "a"]])).notes
    assert note.startswith("Line 2 has the number 1234567890123450000, but")


def test_sheet_is_guessed_named_and_can_be_chosen(opened, values, refusal):
    content = workbook(Notes=[["Read me first."]], Blank=[], Answers=ROWS)
    table = opened(content)
    assert table.notes == ['The sheet "Answers" was read, and not "Notes".']
    assert [value for value, _ in table.guesses[0].choices] == ["Notes", "Answers"]
    assert values(content, sheet="notes")[1:] == [["Read me first."]]
    assert values(content, header_line=2)[1:] == ROWS[2:]
    assert '"Notes", "Answers"' in refusal(content, sheet="Other")


def test_open_document(values, zipped):
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="12"/>'
    rows = [word.format("id") + word.format("text"), number + word.format("Très bon")]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": OPEN_DOCUMENT.format(body),
    }
    assert values(zipped(files), "a.ods") == [["id", "text"], ["12", "Très bon"]]


def test_faults_are_named(monkeypatch, refusal, zipped):
    assert refusal(workbook(One=[])) == "The workbook is empty."
    assert "damaged" in refusal(zipped({"xl/workbook.xml": "<", "other": ""}))
    assert "damaged" in refusal(b"\xd0\xcf\x11\xe0" + bytes(600), "a.xls")
    assert "stray cell" in refusal(workbook(One=[["a"], *[[]] * 9_000, {16_000: "b"}]))
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 30_000)
    assert "unpacks to more" in refusal(workbook(One=[["a" * 30_000]]))
