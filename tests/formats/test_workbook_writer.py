import io

import openpyxl
import pytest

from halver.errors import UserError
from halver.formats.table import ExportTable
from halver.formats.workbook import writer
from halver.formats.writers import WRITERS


def test_strings_stay_strings_and_numbers_stay_numbers(written):
    cells = [
        ("=1+1", "=1+1", "s"),
        ("{=A1}", "{=A1}", "s"),
        ("007", "007", "s"),
        ("https://example.org", "https://example.org", "s"),
        (12345678901234567890, "12345678901234567890", "s"),
        (["é"], '["é"]', "s"),
        (12, 12, "n"),
        (0.123456789012345, 0.123456789012345, "n"),
        (True, True, "b"),
    ]
    content = written("xlsx", [["value", "halver_id"], *([cell[0], "h"] for cell in cells)])
    column = openpyxl.load_workbook(io.BytesIO(content)).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [cell[1:] for cell in cells]


@pytest.mark.parametrize(
    "text", ["_x0041_", "_x0041_x0042_", "_x0041\r", " <r>_x0041_x005F_ & </r>"]
)
def test_text_that_looks_like_excels_escapes_stays_as_it_is(written, values, text):
    table = [["text", "halver_id"], [text, "h"]]
    assert values(written("xlsx", table), "a.xlsx") == table


def test_long_text_says_where_it_goes_on_and_comes_back_whole(written, opened, values):
    fits, imitation = "a" * 32_767, 'Ends so […continued in the sheet "Long texts", row 2]'
    texts = ["=word " * 20_000, "😀" * 16_384, fits, imitation, "b" + " " * 40_000]
    table = [["text", "halver_id"], *([text, "h"] for text in texts)]
    content = written("xlsx", table)
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book.active["A2"].value.endswith('continued in the sheet "Long texts", row 2]')
    assert book.active["A4"].value == fits
    assert book["Long texts"]["A2"].value == "A2"
    assert values(content) == table
    assert opened(content).notes == []


def test_table_too_large_for_a_sheet_is_refused_before_the_first_byte(monkeypatch):
    monkeypatch.setattr(writer, "MAX_SHEET_ROWS", 3)
    assert next(WRITERS["xlsx"].write(ExportTable(["text"], [["a"]] * 2)))
    with pytest.raises(UserError, match="only 3 rows"):
        next(WRITERS["xlsx"].write(ExportTable(["text"], [["a"]] * 3)))
    with pytest.raises(UserError, match="16,384 columns"):
        next(WRITERS["xlsx"].write(ExportTable(["a"] * 16_385, [])))
