"""Files that update the documents which a project has."""

import csv
import io
import json
from datetime import date

import openpyxl
import pytest

from halver.documents import copies, sources
from halver.formats.options import ReadOptions
from halver.importing.opened import open_file
from halver.importing.plan import KnownIds, LabelPlan
from halver.importing.run import import_files
from halver.projects import blinding, projects, questions
from halver.results.export import exporting
from halver.store import documents
from halver.store.imports import ImportState
from halver.store.projects import Project, Role
from tests.support import searching
from tests.support.corpus import write_csv

ROWS = [
    ("id", "text", "label", "note"),
    ("007", "=The bus was late again this morning.", "a", "@ann"),
    ("2", "There are new benches in the park.", "b", "1.10"),
    ("3", "The library is open on Sundays.", "c", ""),
]
sqlite_only = pytest.mark.backend("sqlite")


def add(study, path, label=None, known_ids=None):
    file = open_file(path, ReadOptions(), label=label, known_ids=known_ids and KnownIds(known_ids))
    return import_files(study.workspace, [file], "news", LabelPlan())


def add_rows(study, rows, **choices):
    return add(study, write_csv(study.folder / "more.csv", rows), **choices)


def exported(study, kind="csv", project="news"):
    with study.database.read() as session:
        found = projects.named(session, project)
    scope = exporting.Scope(people=True)
    return b"".join(exporting.export(study.workspace, found, kind, True, scope).chunks)


def corrected(study, changes, kind="csv"):
    """The export, with `changes[row][column]` typed into it. Row 0 is the first document."""
    path, content = study.folder / f"corrected.{kind}", exported(study, kind)
    if kind == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        header = [cell.value for cell in book.active[1]]
        for number, cells in changes.items():
            for column, value in cells.items():
                header += [column] * (column not in header)
                book.active.cell(1, header.index(column) + 1, column)
                book.active.cell(number + 2, header.index(column) + 1).value = value
        book.save(path)
        return path
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    rows = list(csv.DictReader(lines) if kind == "csv" else map(json.loads, lines))
    rows += [{} for _ in range(len(rows), max(changes, default=0) + 1)]
    rows = [row | changes.get(number, {}) for number, row in enumerate(rows)]
    if kind == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
        return path
    header = list(dict.fromkeys(column for row in rows for column in row))
    return write_csv(path, [header, *([row.get(c, "") for c in header] for row in rows)])


def column(study, name):
    return [row[name] for row in study.export()]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_a_corrected_export_updates_its_rows_and_adds_the_new_ones(study, kind):
    study.add_rows(ROWS)
    ann = study.add_user("Ann", Role.ANNOTATOR)
    study.answer(0, "1", ann), study.answer(1, "1", ann)
    changes = {
        0: {"label": "0", "label_original": "changed"},
        1: {"label": "", "place": "park"},
        2: {"label": "1"},
        3: {"text": "A row that was typed in.", "label_original": "d", "label": "0"},
    }
    summary = add(study, corrected(study, changes, kind), label="label").messages
    assert study.project.columns == [*ROWS[0], "place"]
    assert study.labels() == ["0", "1", "1", "0"]
    assert column(study, "label_original") == ["changed", "b", "c", "d"]
    assert column(study, "halver_id") == ["007", "2", "3", "halver-4"]
    assert column(study, "text")[:3] == [row[1] for row in ROWS[1:]]
    assert (column(study, "note")[:3], column(study, "place")[1]) == (["@ann", "1.10", ""], "park")
    assert 'Rows with changed cells: 2, in "label", "place".' in summary
    assert "Labels changed: 2." in summary
    with study.database.read() as session:
        assert [file.size for file in sources.files(session, study.project)] == [3, 1]


@sqlite_only
@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl", "ris"])
def test_an_untouched_export_changes_nothing(study, kind):
    study.add_rows(ROWS), study.answer(0, "1")
    before, version = study.export(), study.project.corpus_version
    (path := study.folder / f"again.{kind}").write_bytes(exported(study, kind))
    assert "Labels changed: 0." in add(study, path, label="label").messages
    assert (study.export(), study.project.corpus_version) == (before, version)


@sqlite_only
def test_labels_that_were_not_chosen_are_named_and_can_be_taken_later(study):
    study.add_rows(ROWS)
    path = corrected(study, {0: {"label": "1"}, 3: {"text": "One more."}})
    assert 'No labels were taken from "label".' in add(study, path).messages[-1]
    assert study.labels() == ["", "", "", ""]
    add(study, path, label="label")
    assert study.labels() == ["1", "", "", ""]


@sqlite_only
def test_an_older_export_takes_back_no_newer_answer(study):
    add_rows(study, ROWS)
    for position in range(3):
        study.answer(position, "1")
    path = corrected(study, {1: {"label": "0"}})
    study.answer(0, "0")
    summary = add(study, path, label="label").messages
    assert study.labels() == ["0", "0", "1"]
    assert any('such as those of "007"' in line for line in summary)
    add(study, corrected(study, {1: {"label": "1"}}), label="label")
    assert study.labels() == ["0", "1", "1"]


def test_a_label_column_goes_to_the_question_that_it_is_named_after(study):
    study.add_rows(ROWS)
    with study.database.write() as session:
        questions.create(session, session.get(Project, study.project.id), "urgent")
    add(study, corrected(study, {1: {"urgent": "1"}}), label="urgent")
    assert (study.labels(), column(study, "urgent")) == (["", "", ""], ["", "1", ""])


def test_a_corrected_text_is_shown_and_found_and_keeps_its_answer(study):
    study.add_rows(ROWS), study.answer(2, "1")
    text = "The library is open on Saturdays."
    assert "Texts changed: 1." in add(study, corrected(study, {2: {"text": text}})).messages[2]
    assert (column(study, "text")[2], study.labels()) == (text, ["", "", "1"])
    with study.database.read() as session:
        found = documents.at_positions(session, study.project, searching.found(study, "saturdays"))
    assert ([each.text for each in found], searching.found(study, "sundays")) == ([text], [])


@sqlite_only
def test_an_abstract_can_be_filled_in(study):
    study.add_rows([("title", "abstract"), ("Oil", ""), ("Rain", "Rain helps wheat.")])
    add(study, corrected(study, {0: {"abstract": "Refiners wait for the spring."}}))
    study.answer(1, "0")
    assert study.task().document.text == "Oil\n\nRefiners wait for the spring."


@sqlite_only
def test_copies_end_up_with_the_labels_in_the_file(study):
    study.add_texts(["The same text."] * 3).answer(0, "0")
    add(study, corrected(study, {0: {"label": "1"}, 2: {"label": "1"}}), label="label")
    assert study.labels() == ["1", "0", "1"]


@sqlite_only
def test_a_changed_cell_that_annotators_see_parts_copies(study):
    study.add_rows([("text", "year"), ("The same text.", "2020"), ("The same text.", "2020")])
    copies.show_columns(study.workspace, study.project.id, ["year"]), study.answer(0, "1")
    summary = add(study, corrected(study, {1: {"year": "2021"}})).messages
    assert study.labels() == ["1", ""]
    assert "Rows that no longer share a copy's label: 1." in summary


@sqlite_only
def test_a_changed_cell_parts_copies_also_while_blind_screening_hides_it(study):
    study.add_rows([("id", "text", "source"), (1, "The same.", "bus"), (2, "The same.", "bus")])
    copies.show_columns(study.workspace, study.project.id, ["source"])
    with study.database.write() as session:
        blinding.turn_on(session.get_one(Project, study.project.id), ["text"])
    add(study, corrected(study, {1: {"source": "park"}}))
    with study.database.read() as session:
        assert documents.copies(session, study.project) == {}


@sqlite_only
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_number_corrected_to_a_code_keeps_all_its_digits(study, kind):
    book, codes = openpyxl.Workbook(), ["0042", "12345678901234567891"]
    for row in [("text", "code"), ("The bus was late.", 1), ("The park is new.", 2)]:
        book.active.append(row)
    book.save(study.folder / "first.xlsx")
    study.add_file(study.folder / "first.xlsx")
    add(study, corrected(study, {n: {"code": code} for n, code in enumerate(codes)}, kind))
    sheet = openpyxl.load_workbook(io.BytesIO(exported(study, "xlsx"))).active
    assert [cell.value for cell in sheet["B"][1:]] == codes


@sqlite_only
def test_what_a_spreadsheet_did_to_the_csv_is_not_stored(study):
    study.add_rows(ROWS)
    before = study.export()
    add(study, corrected(study, {0: {"id": "7", "halver_id": "7"}, 1: {"note": "1.1"}}))
    assert study.export() == before


@sqlite_only
def test_a_corrected_workbook_cell_keeps_its_type(study):
    book = openpyxl.Workbook()
    for row in [("text", "day", "amount"), ("The bus was late.", date(2024, 4, 1), 2.5)]:
        book.active.append(row)
    book.save(path := study.folder / "typed.xlsx")
    add(study, path)
    add(study, corrected(study, {0: {"day": date(2024, 5, 2), "paid": True}}, "xlsx"))
    sheet = openpyxl.load_workbook(io.BytesIO(exported(study, "xlsx"))).active
    day, *others = (cell.value for cell in sheet[2][1:4])
    assert (day.date(), others) == (date(2024, 5, 2), [2.5, True])


@sqlite_only
@pytest.mark.parametrize(
    ("texts", "state", "count"),
    [
        (["Oil is dear.", "Wheat is cheap."], ImportState.DONE, 4),
        (["Ticket 1: the printer is broken.", "Wheat is cheap."], ImportState.FAILED, 2),
        ([f"Ticket {n}: the printer is broken." for n in (8, 9)], ImportState.FAILED, 2),
    ],
)
def test_another_projects_export_overwrites_nothing(study, texts, state, count):
    study.add_texts([f"Ticket {n}: the printer is broken." for n in (1, 2)]).answer(1, "0")
    before = [(row["text"], row["label"]) for row in study.export()]
    rows = [("text", "halver_id", "label"), *((text, n, 1) for n, text in enumerate(texts))]
    ended = add_rows(study, rows, label="label")
    assert (ended.state, study.project.document_count) == (state, count)
    assert [(row["text"], row["label"]) for row in study.export()][:2] == before
    if state is ImportState.FAILED:
        assert "but not its text" in ended.messages[0]
        add_rows(study, rows, label="label", known_ids="add")
        assert study.labels()[1:] == ["0", "1", "1"]


@sqlite_only
def test_own_ids_update_only_when_asked(study):
    study.add_rows(ROWS)
    rows = [("id", "text", "note"), ("2", ROWS[2][1], "seen")]
    add_rows(study, rows, known_ids="update")
    assert column(study, "note") == ["@ann", "seen", ""]
    add_rows(study, rows)
    assert study.project.document_count == 4


@sqlite_only
def test_ids_and_labels_alone_are_enough_to_overwrite(study):
    study.add_rows(ROWS)
    rows = [("id", "verdict"), ("3", "yes"), ("2", "no")]
    ended = add_rows(study, [*rows, ("9", "no")], label="verdict", known_ids="overwrite")
    assert ended.messages == ["Line 4 has no text, and no id that the project has."]
    add_rows(study, rows, label="verdict", known_ids="overwrite")
    assert study.labels() == ["", "0", "1"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"text": "One more.", "label": "perhaps"}, 'has the label "perhaps"'),
        ({"text": ROWS[3][1], "halver_id": "3"}, "the same id as an earlier row"),
        ({"text": "One more.", "halver_id": "1.23457E+19"}, "a spreadsheet has rounded"),
    ],
)
def test_a_fault_in_one_row_updates_none(study, fault, words):
    study.add_rows(ROWS)
    before = study.export()
    path = corrected(study, {0: {"label": "1", "note": "changed"}, 3: fault})
    assert words in add(study, path, label="label").messages[0]
    assert study.export() == before
