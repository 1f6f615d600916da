import json

import pytest
from sqlalchemy import func, select

from halver.errors import NotFoundError
from halver.importing import storing
from halver.store.documents import Document
from halver.store.imports import ImportState
from tests.support import searching
from tests.support.corpus import stories


def ids(study):
    return [row["halver_id"] for row in study.export()]


def test_own_ids_are_kept_where_present_and_unique(study):
    given = ["007", "a/b 3", "twice", "twice", "", "halver-5", "..", "x" * 300]
    summary = study.add_rows([("id", "text"), *zip(given, stories(8), strict=True)]).messages
    assert ids(study) == [
        *given[:2],
        "halver-3",
        "halver-4",
        "halver-5b",
        "halver-5",
        "halver-7",
        "halver-8",
    ]
    assert [row["id"] for row in study.export()] == given
    assert any("ids: 5." in line for line in summary)


def test_added_documents_follow_and_change_no_id(study):
    study.add_rows([("id", "text"), ("a", "first text")])
    study.add_rows([("id", "text", "year"), ("a", "second text", "1987"), ("b", "third text", "")])
    assert ids(study) == ["a", "halver-2", "b"]
    assert [row["year"] for row in study.export()] == [None, "1987", ""]


def test_the_same_file_twice_adds_nothing(study):
    study.add_texts(stories(3)).add_texts(stories(3))
    assert study.project.document_count == 3


def test_a_fault_in_the_last_row_leaves_no_project(study):
    rows = [("text", "ok"), *((text, "yes") for text in stories(600)), ("last", "perhaps")]
    ended = study.add_rows(rows, label="ok")
    assert ended.state is ImportState.FAILED
    assert "Line 602" in ended.messages[0]
    with pytest.raises(NotFoundError):
        _ = study.project
    assert study.add_texts(stories(2)).project.document_count == 2


def test_an_interrupted_import_shows_nothing_and_is_cleared_by_the_next(study, monkeypatch):
    study.add_texts(["the first"])
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(storing, "publish", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        study.add_texts(stories(1200))
    assert len(study.export()) == 1
    study.add_rows([("text",), ("the second",)])
    with study.database.read() as session:
        assert session.scalar(select(func.count()).select_from(Document)) == 2
        assert searching.found(study, "no0") == []


def test_imported_labels_count_as_done_and_train_the_model(study):
    given = ["Yes", "no", "", ""]
    study.add_rows([("text", "label"), *zip(stories(4), given, strict=True)], label="label")
    assert study.labels() == ["1", "0", "", ""]
    assert [row["label_original"] for row in study.export()] == given
    assert (study.task().labels_used, study.next() >= 2) == (2, True)


def test_a_column_called_label_is_not_taken_without_being_named(study):
    study.add_rows([("text", "label"), ("some text", "1")])
    assert study.labels() == [""]


def test_nested_records_come_back_as_they_came(study):
    users = [{"name": "Ann", "home": {"town": None}}, {"home": {}}, {}, None, "Bo", {"home": 1}]
    records = [
        {"id": n, "post": {"text": f"Post {n}"}, "user": user, "a.b": {"c": n}, "label": {"x": n}}
        for n, user in enumerate(users)
    ]
    (path := study.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    study.add_file(path)
    exported = study.export()
    for record, row in zip(records, exported, strict=True):
        record["label_original"] = record.pop("label")
        assert {name: row[name] for name in list(row)[: len(record)]} == record

    exported[0]["user"]["name"] = "Anna"
    path.write_text("\n".join(map(json.dumps, exported)))
    study.add_file(path)
    assert study.export() == exported


def test_values_that_a_database_would_refuse_come_back_exactly(study):
    record = {"id": 12, "text": "nul \0 and half \ud83d", "meta": {"tags": [1.5, None]}}
    (path := study.folder / "odd.jsonl").write_text(json.dumps(record))
    study.add_file(path)
    assert study.export()[0].items() >= (record | {"halver_id": "12"}).items()
