import io

import openpyxl
import pytest

from halver.documents import row_filters


def downloaded_cities(page, role, name):
    with page.expect_download() as started:
        page.get_by_role(role, name=name).click()
    sheet = openpyxl.load_workbook(io.BytesIO(started.value.path().read_bytes())).active
    return [cell.value for cell in sheet["B"][1:]]


@pytest.mark.backend("sqlite")
def test_who_uploaded_excel_gets_the_questions_rows_as_excel(study, web, open_page):
    book = openpyxl.Workbook()
    rows = [("The bus was late.", "Bath"), ("New benches.", "York"), ("New benches.", "York")]
    for row in [("text", "city"), *rows]:
        book.active.append(row)
    book.save(study.folder / "survey.xlsx")
    study.add_file(study.folder / "survey.xlsx")
    in_york = [{"column": "city", "test": "=", "value": "York"}]
    row_filters.limit(study.database, study.question, in_york)
    study.answer(0, "1")
    study.answer(1, "0")

    page = open_page(web.link())
    page.goto(f"{web.url}/questions/{study.question.id}")
    page.locator("#export summary").click()
    assert downloaded_cities(page, "link", "Labelled rows (Excel)") == ["York", "York"]
    assert downloaded_cities(page, "link", "Every row") == ["York", "York"]
    page.get_by_role("link", name="Other formats and more choices").click()
    assert downloaded_cities(page, "button", "Download") == ["York", "York"]
    page.get_by_label("Only this question’s rows").uncheck()
    page.get_by_label("Leave out duplicates").check()
    assert downloaded_cities(page, "button", "Download") == ["Bath", "York"]
