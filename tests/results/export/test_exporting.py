import csv
import io
import json

import pytest

from halver.formats.options import ReadOptions
from halver.formats.writers import WRITERS
from halver.importing.opened import open_file
from halver.projects import questions
from halver.results.export import answer_log, exporting
from halver.store.answers import Kind
from halver.store.projects import Project, Role
from tests.support.corpus import is_oil, stories
from tests.support.tables import PUBMED, add_tables


def as_csv(study, everything):
    data = b"".join(exporting.export(study.workspace, study.project, "csv", everything).chunks)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_labelled_rows_keep_their_order_and_columns(study):
    study.add_rows(
        [
            ("code", "text", "id"),
            ("007", "=1+1 he said", "b"),
            ("", "two", "c"),
            ("-5", "three", "a"),
        ]
    )
    study.answer(2, "0")
    study.answer(0, "1")
    assert as_csv(study, everything=False) == [
        ["code", "text", "id", "halver_id", "label"],
        ["007", "'=1+1 he said", "b", "b", "1"],
        ["-5", "three", "a", "a", "0"],
    ]


def test_every_row_gets_the_models_verdict_but_only_people_fill_the_label(study):
    study.add_texts(stories(1200))
    assert {row["label_predicted"] for row in study.export()} == {None}
    for position in range(40):
        study.answer(position, is_oil(position))
    rows = study.export()
    assert [row["id"] for row in rows] == [str(n) for n in range(1200)]
    assert sum(bool(row["label"]) for row in rows) == 40
    assert sum((row["label_predicted"] == "1") == is_oil(row["id"]) for row in rows) > 1150
    assert all((row["label_score"] > 0) == (row["label_predicted"] == "1") for row in rows)


def test_uploaded_columns_make_way_for_halvers(study):
    study.add_rows(
        [("text", "label", "label_original", "topic_score"), ("some text", "a", "b", "c")]
    )
    with study.database.write() as session:
        questions.create(session, session.get(Project, study.project.id), "topic")
    assert as_csv(study, everything=True)[0] == [
        *["text", "label_original_original", "label_original", "topic_score_original", "halver_id"],
        *["label", "label_predicted", "label_score", "topic", "topic_predicted", "topic_score"],
        *["label_final", "topic_final"],
    ]


def rows_of(export):
    return [json.loads(line) for line in b"".join(export.chunks).splitlines()]


def scoped(study, **scope):
    scope = exporting.Scope(**scope)
    return rows_of(exporting.export(study.workspace, study.project, "jsonl", False, scope))


def test_the_positives_and_a_filter_narrow_the_rows(study):
    study.add_texts(stories(5))
    for position, value in enumerate("1011"):
        study.answer(position, value)
    assert [row["id"] for row in scoped(study, positives=True)] == ["0", "2", "3"]
    late = [{"column": "id", "test": ">=", "value": "1"}]
    assert [row["id"] for row in scoped(study, conditions=late)] == ["1", "2", "3"]


def test_each_persons_answer_comes_with_the_rows_that_are_still_disputed(study):
    ann = study.add_texts(stories(3)).add_user("Ann", Role.ANNOTATOR)
    study.answer(0, "1")
    study.answer(0, "0", ann)
    study.answer(1, Kind.UNSURE, ann)
    study.answer(2, Kind.SKIP, ann)
    assert scoped(study) == []
    rows = scoped(study, people=True)
    assert [(row["label"], row["label_by_Ann"], row["label_by_Lead"]) for row in rows] == [
        ("", "0", "1"),
        ("", "unsure", ""),
    ]


def test_the_log_holds_every_answer_with_who_and_how_long(study):
    study.add_rows([("id", "text", "ok"), ("a", "some oil", "no"), ("b", "wheat", "")], label="ok")
    study.answer(study.next(), "1")
    study.answer(1, "0")
    imported, picked, corrected = rows_of(
        answer_log.export(study.workspace, study.project, "jsonl")
    )
    assert (imported["halver_id"], imported["person"], imported["origin"]) == (
        "a",
        None,
        "imported",
    )
    assert (picked["person"], picked["label"], picked["seconds"] is None) == ("Lead", "1", False)
    assert (corrected["replaces"], corrected["label"]) == (picked["answer"], "0")


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("file_format", WRITERS)
def test_an_export_imports_again_with_its_texts_and_labels(study, file_format):
    add_tables(study, PUBMED)
    study.answer(0, "1")
    study.answer(2, "0")
    export = exporting.export(study.workspace, study.project, file_format, False)
    (path := study.folder / export.file_name).write_bytes(b"".join(export.chunks))
    again = open_file(path, ReadOptions(), label="label")
    read = [(row.cells["abstract"], row.cells["label"]) for row in again.table.rows()]
    assert read == [("Refiners wait for spring.", "1"), ("Sugar.", "0")]
