import openpyxl
import pytest

from halver.documents import sources
from halver.errors import NotFoundError
from halver.formats.options import ReadOptions
from halver.importing.opened import open_file
from halver.importing.plan import LabelPlan
from halver.importing.run import import_files
from halver.store.imports import ImportState
from tests.support.tables import add_tables


def counts(study):
    with study.database.read() as session:
        return [
            (f.name, f.rows, f.repeats, f.blanks) for f in sources.by_file(session, study.project)
        ]


def test_files_follow_each_other_and_are_counted_apart(study):
    first = [("id", "text"), ("a", "one text"), ("b", "another text")]
    second = [("id", "body", "year"), ("b", "one text", "1987"), ("c", "", "1988")]
    summary = add_tables(study, first, second, first).messages
    assert [row["halver_id"] for row in study.export()] == ["a", "halver-2", "halver-3", "c"]
    assert counts(study) == [("0.csv", 2, 0, 0), ("1.csv", 2, 1, 1)]
    assert "has “2.csv” already" in summary[-1]


def test_a_fault_in_one_file_keeps_all_of_them_out(study):
    good, bad = [("text", "ok"), ("fine text", "1")], [("text", "ok"), ("more text", "perhaps")]
    ended = add_tables(study, good, bad, label="ok")
    assert ended.state is ImportState.FAILED
    assert 'Line 2 of "1.csv"' in ended.messages[0]
    with pytest.raises(NotFoundError):
        _ = study.project


def test_another_sheet_of_the_same_workbook_is_another_file(study):
    book = openpyxl.Workbook()
    for name in ("Spring", "Autumn"):
        sheet = book.create_sheet(name)
        sheet.append(["text"])
        sheet.append([f"An answer from the {name} survey"])
    book.save(path := study.folder / "survey.xlsx")
    for name in ("Spring", "Autumn", "Spring"):
        file = open_file(path, ReadOptions(sheet=name))
        import_files(study.workspace, [file], "news", LabelPlan())
    assert study.project.document_count == 2


def test_a_finished_project_goes_on_with_added_documents(study):
    study.add_texts(["the first"]).answer(0, "1")
    add_tables(study, [("text",), ("the first",), ("the second",)])
    assert (study.next(), study.labels()) == (2, ["1", "1", ""])
