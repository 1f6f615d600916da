import io
import json
import re
import zipfile

import pytest
from sqlalchemy import Integer, func, select

from halver.accounts import access, users
from halver.annotation import decisions, labels
from halver.archives import archive, tables
from halver.archives.unarchive import unarchive
from halver.errors import ConflictError, ForbiddenError, UserError
from halver.formats.gathering.gather import gather, named_files
from halver.formats.options import ReadOptions
from halver.projects import projects
from halver.store.base import Base
from halver.store.projects import Member, Role
from tests.support import searching
from tests.support.audits import answer_sample, audited, latest, start, trained  # noqa: F401


def packed(study):
    return io.BytesIO(b"".join(archive.export(study.workspace, study.project).chunks))


def members(file):
    with zipfile.ZipFile(file) as opened:
        return {name: opened.read(name).decode() for name in opened.namelist()}


def changed(whole, name, old, new):
    parts, file = members(whole), io.BytesIO()
    assert old in parts[name], old
    with zipfile.ZipFile(file, "w") as written:
        for each, text in (parts | {name: parts[name].replace(old, new, 1)}).items():
            written.writestr(each, text)
    return file


def without_ids(file):
    """Each table's rows, with every id replaced by the place of the row that it names."""
    rows = {
        name.removeprefix("tables/").removesuffix(".jsonl"): list(
            map(json.loads, text.splitlines())
        )
        for name, text in members(file).items()
        if name != "manifest.json"
    }
    rows["imports"].sort(key=lambda row: row["created_at"])
    rows["users"].sort(key=lambda row: row["name"])
    places = {name: {r.get("id"): n for n, r in enumerate(rows[name])} for name in rows}
    for name in rows:
        keys = tables.references(Base.metadata.tables[name]) | {"id": name}
        for row in rows[name]:
            row |= {c: places[to][row[c]] for c, to in keys.items() if row.get(c) is not None}
    return rows


def test_every_table_is_archived_or_listed_as_left_out():
    archived = {table.name for table in tables.archived()}
    assert sorted([*archived, *tables.NOT_ARCHIVED]) == sorted(Base.metadata.tables)


def test_no_archived_column_is_a_secret_or_an_id_that_would_go_stale():
    for table in tables.archived():
        for column in table.columns:
            assert not re.search("secret|password|token", column.name), column
            if isinstance(column.type, Integer) and re.search("_(id|by)$", column.name):
                assert column.name in tables.references(table), column


def assert_comes_back(study, moved):
    file = packed(study)
    unarchive(moved.workspace, file, None, same_people=True)
    before = without_ids(file)
    assert all(before[name] for name in ("audits", "audit_draws", "targets", "merges", "votes"))
    assert without_ids(packed(moved)) == before
    assert moved.export() == study.export()
    assert searching.found(moved, "sugar") == [4]
    moved.answer(4, "1")
    assert moved.labels()[4] == "1"


def test_settling_again_keeps_corrections_decisions_and_disputes(study, moved):
    study.add_rows([("text", "keep"), ("one", "1"), ("two", "1"), ("three", "1")], label="keep")
    lead, ann = study.add_user("Bea", Role.LEAD), study.add_user("Ann", Role.ANNOTATOR)
    for position, user in [(0, lead), (1, ann), (2, ann)]:
        study.answer(position, "0", user)
    question = study.question
    with study.database.write() as session:
        decisions.store(session, question, lead, 2, "0", None, labels.lock(session, question))
    unarchive(moved.workspace, packed(study), None)
    moved.configure(answers_needed=2)
    moved.configure(answers_needed=1)
    assert moved.labels() == study.labels() == ["0", "", "0"]


def test_a_project_comes_back_whole_on_sqlite(busy_study, moved):
    assert_comes_back(busy_study, moved)


@pytest.mark.backend("sqlite")
def test_a_project_comes_back_whole_on_postgres(busy_study, moved):
    assert_comes_back(busy_study, moved)


def test_an_archive_holds_no_secret_and_gives_nobody_access(busy_study):
    study = busy_study
    study.secret()
    study.add_user("Uninvolved")
    bea = study.add_user("Bea", Role.LEAD)
    file = packed(study)
    assert not re.search("secret|password|Uninvolved|Another project", str(members(file)))
    with pytest.raises(ForbiddenError):
        unarchive(study.workspace, file, bea, same_people=True)

    copy = unarchive(study.workspace, file, bea)
    assert copy.name == "news 2"
    with study.database.read() as session:
        assert session.scalars(select(Member.user_id).filter_by(project_id=copy.id)).all() == [
            bea.id
        ]
        for name in ("Ann (2)", "Lead (2)"):
            stand_in = users.named(session, name)
            assert (stand_in.password_hash, access.role_in(session, stand_in, copy)) == (None, None)


DAMAGE = [
    ("manifest.json", '"version": 2', '"version": 3', "newer Halver"),
    ("manifest.json", '"votes": ', '"members": 0, "votes": ', "no archive may hold"),
    ("manifest.json", "halver-project", "halver-backup", "halver restore"),
    ("manifest.json", '"labels": 4', '"labels": 5', "stated number"),
    ("tables/projects.jsonl", '"document_count": 6', '"document_count": 7', "missing"),
    ("tables/documents.jsonl", '"position": 1', '"position": 3', "out of order"),
    ("tables/documents.jsonl", '"halver_id": "s2"', '"halver_id": "s1"', "repeat"),
    ("tables/documents.jsonl", '"text": "', '"text": "\\u0000', "“text” is not valid"),
    ("tables/questions.jsonl", '"goal": "', '"goal": "no ', "goal"),
    ("tables/questions.jsonl", '["Yes", "No"]', '{"a": 1}', "class_names"),
    ("tables/questions.jsonl", '"class_values": null', '"class_values": ["0", "1"]', "values"),
    ("tables/answers.jsonl", '"value": "1"', '"value": "7"', "no such class"),
    ("tables/answers.jsonl", '"position": 1', '"position": 99', "no such document"),
    ("tables/votes.jsonl", '"answer_id": ', '"answer_id": 9', "missing"),
    ("tables/targets.jsonl", '"question_id": 2', '"question_id": 1', "missing"),
    ("tables/targets.jsonl", '"recall": 0.9', '"recall": 9', "targets"),
    ("tables/targets.jsonl", '"threshold": 0.25', '"threshold": 25', "targets"),
    ("tables/targets.jsonl", '"trust": "', '"trust": "no ', "trust"),
    ("tables/reading_starts.jsonl", "reach", "luck", "strategy"),
    ("tables/reading_starts.jsonl", "!=", "<>", "filter"),
    ("tables/reading_starts.jsonl", "document_count", "count", "reading_starts"),
    ("tables/audits.jsonl", '"by_value"', '"by_chance"', "audits"),
    ("tables/audits.jsonl", '"threshold": null', '"threshold": 0', "lacks its figures"),
    ("tables/audits.jsonl", '"document_count": 6', '"document_count": 5', "does not fit"),
    ("tables/audits.jsonl", '"size": 1', '"size": 2', "size is wrong"),
    ("tables/audits.jsonl", '"revision": 1', '"revision": 999', "newer than"),
    ("tables/audit_draws.jsonl", '"position": 4', '"position": 3', "been drawn"),
    ("tables/audit_draws.jsonl", '"value": "0"', '"value": "x"', "no such class"),
    ("tables/documents.jsonl", '"cells": {', '"cells": {"x": NaN, ', "not finite"),
    ("tables/questions.jsonl", '"Yes"', '"\\u0000"', "class_names"),
    ("tables/imports.jsonl", '"done"', '"running"', "not ended"),
    ("tables/labels.jsonl", "{", "[", "wrong"),
]


def test_a_damaged_archive_is_refused_and_leaves_nothing(busy_study):
    def sizes():
        with busy_study.database.read() as session:
            counts = (select(func.count()).select_from(t) for t in Base.metadata.sorted_tables)
            return list(map(session.scalar, counts))

    whole, before = packed(busy_study), sizes()
    for name, old, new, words in DAMAGE:
        with pytest.raises(UserError, match=words):
            unarchive(busy_study.workspace, changed(whole, name, old, new), None)
        assert sizes() == before, old
    with pytest.raises(UserError, match="cut short"):
        unarchive(busy_study.workspace, io.BytesIO(whole.getvalue()[:-100]), None)
    with zipfile.ZipFile(whole, "a") as file:
        file.writestr("café.txt", "")
    with pytest.raises(UserError, match="no archive"):
        garbled = whole.getvalue().replace("café.txt".encode(), b"caf\xff\xff.txt")
        unarchive(busy_study.workspace, io.BytesIO(garbled), None)


@pytest.mark.backend("sqlite")
def test_an_archive_is_not_taken_for_a_zip_of_texts(study):
    (path := study.folder / "news.zip").write_bytes(packed(study.add_texts(["one"])).getvalue())
    with pytest.raises(UserError, match="unarchive"):
        gather(named_files([path]), study.folder, ReadOptions())


@pytest.mark.backend("sqlite")
def test_real_audits_come_back_finished_or_open(trained, moved):  # noqa: F811
    start(trained, 30)
    answer_sample(trained)
    assert latest(trained).finished_at
    start(trained, 30)
    unarchive(moved.workspace, packed(trained), None)
    assert audited(moved) == audited(trained)
    assert (latest(moved).number, latest(moved).finished_at) == (2, None)


@pytest.mark.backend("sqlite")
def test_a_missing_column_gets_its_default(study, moved):
    whole = packed(study.add_texts(["one"]))
    older = changed(whole, "tables/questions.jsonl", '"answers_needed": 1, ', "")
    unarchive(moved.workspace, older, None)
    assert moved.question.answers_needed == 1


@pytest.mark.backend("sqlite")
def test_no_archive_is_made_before_the_first_import_is_done(study):
    with study.database.write() as session:
        project = projects.create(session, "news", None)
    with pytest.raises(ConflictError, match="no documents yet"):
        archive.export(study.workspace, project)
