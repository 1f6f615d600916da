import io
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.results.export import exporting

# A value, its number format, and its text in the other exports.
CELLS = [
    (628.54, "General", "628.54"),
    (-3, "General", "-3"),
    (1e-30, "0.00E+00", "1e-30"),
    (1000, "00000", "1000"),
    (0.25, "0%", "0.25"),
    (12.5, '#,##0.00 "€ <&>"', "12.5"),
    (True, "General", "TRUE"),
    (False, "General", "FALSE"),
    (date(2024, 4, 1), "mm-dd-yy", "2024-04-01"),
    (date(1900, 1, 2), "dd.mm.yyyy", "1900-01-02"),
    (datetime.fromisoformat("2024-04-01T09:30"), "d mmm yyyy hh:mm", "2024-04-01T09:30:00"),
    (time(9, 30), "h:mm", "09:30:00"),
    (timedelta(hours=26, minutes=5), "[h]:mm:ss", "26:05:00"),
    *[(text, "General", text) for text in ("01000", "12", "TRUE", "2024-04-01", "9:30:00", "=1+1")],
]


def upload(study, name="typed.xlsx"):
    """All values share a column, in a table that is not at the top left of the first sheet."""
    book = openpyxl.Workbook()
    book.active["D4"] = 1
    book.active["D4"].number_format = "000"
    sheet = book.create_sheet("Answers")
    sheet["C3"], sheet["D3"] = "text", "value"
    for row, (value, number_format, _) in enumerate(CELLS, 4):
        sheet.cell(row, 3, f"The bus was late on day {row}.")
        sheet.cell(row, 4, value).number_format = number_format
        if isinstance(value, str):
            sheet.cell(row, 4).data_type = "s"
    book.save(study.folder / name)
    study.add_file(study.folder / name)
    return described(openpyxl.load_workbook(study.folder / name)["Answers"]["D"][3:])


def described(cells):
    return [(cell.value, cell.data_type, cell.number_format) for cell in cells]


def exported(study, project):
    content = b"".join(exporting.export(study.workspace, project, "xlsx", True).chunks)
    return described(openpyxl.load_workbook(io.BytesIO(content)).active["B"][1:])


def test_a_workbook_comes_back_with_its_types_and_formats(study):
    uploaded = upload(study)
    assert exported(study, study.project) == uploaded
    packed = io.BytesIO(b"".join(archive.export(study.workspace, study.project).chunks))
    assert exported(study, unarchive(study.workspace, packed, None)) == uploaded


@pytest.mark.backend("sqlite")
def test_other_formats_give_a_workbooks_values_as_text(study):
    upload(study)
    assert [row["value"] for row in study.export()] == [text for *_, text in CELLS]


@pytest.mark.backend("sqlite")
def test_a_csv_files_digits_stay_text_beside_a_workbook(study):
    uploaded = upload(study)
    study.add_rows([("text", "value"), ("New benches in the park.", "628.54")])
    assert exported(study, study.project) == [*uploaded, ("628.54", "s", "General")]


@pytest.mark.backend("sqlite")
def test_adding_the_excel_export_again_keeps_the_types(study):
    uploaded = upload(study)
    export = exporting.export(study.workspace, study.project, "xlsx", True)
    (path := study.folder / export.file_name).write_bytes(b"".join(export.chunks))
    study.add_file(path)
    assert exported(study, study.project) == uploaded
