import json

import pytest

from tests.support.corpus import write_csv
from tests.support.tables import PUBMED, SCOPUS, add_tables

pytestmark = pytest.mark.backend("sqlite")

NEWS = ("--project", "news")


def test_files_are_imported_together_merged_and_exported(halver, tmp_path):
    write_csv(tmp_path / "a.csv", SCOPUS)
    write_csv(tmp_path / "b.csv", PUBMED)
    assert "--separator comma" in halver.run("import", "a.csv", *NEWS, "--preview")
    meanings = [f"--label-value={each}" for each in ("2019=", "2020=yes", "2021=")]
    halver.run("import", "a.csv", "b.csv", *NEWS, "--label-column", "year", *meanings)
    assert "p2\toffered\ts2" in halver.run("project", "merges", *NEWS)
    halver.run("project", "merge", "--all", *NEWS)
    row = halver.run("export", *NEWS, "--positives", "--where", "id~p", "--format", "jsonl")
    assert json.loads(row)["id"] == "p2"
    assert "through a copy: 1" in halver.run("project", "unmerge", "p2", *NEWS)
    assert "b.csv\t3\t0\t0" in halver.run("project", "sources", *NEWS)
    assert "year\tshown" in halver.run("project", "columns", *NEWS, "--show", "year")
    assert "2 of 5" in halver.run("project", "limit", *NEWS, "--where", "year>=2020")
    own = halver.run("export", *NEWS, "--own-rows", "--unique", "--format", "jsonl")
    assert json.loads(own)["id"] == "s2"


def test_a_project_outlives_a_purge_in_its_archive_and_a_lost_folder_in_a_backup(study, halver):
    add_tables(study, SCOPUS)
    study.answer(1, "1")
    before = halver.run("export", *NEWS)
    halver.run("project", "archive", "news.zip", *NEWS)
    for command in ("delete", "undelete", "delete", "purge"):
        halver.run("project", command, *NEWS)
    halver.run("project", "unarchive", "news.zip", "--same-people")
    halver.run("backup", "all.zip")
    assert (halver.folder / "all.zip").stat().st_mode & 0o077 == 0

    halver.environment["HALVER_DATA_DIR"] = str(halver.folder / "new")
    assert "answers: 1." in halver.run("restore", "all.zip")
    assert halver.run("export", *NEWS) == before
    assert ",Lead,label,1," in halver.run("export", *NEWS, "--log")


def test_a_corrected_export_updates_a_project_whose_text_is_no_guess(study, halver, tmp_path):
    write_csv(tmp_path / "a.csv", [("text", "memo", "mine"), ("A", "Oil", "x"), ("B", "Rye", "y2")])
    said = halver.run("import", "a.csv", *NEWS, "--label-column=mine", "--as-classes", "--preview")
    assert 'The classes are "x", "y2".\nThe first is the yes.' in said
    labels = ("--label-column", "mine", "--yes-value", "y2")
    said = halver.run("import", "a.csv", *NEWS, "--text-column", "memo", *labels)
    assert 'exports write as 1: "y2"' in said
    rows = [
        ("text", "memo", "halver_id", "label"),
        ("A", "Oil", "halver-1", 1),
        ("C", "Tin", "", 0),
    ]
    write_csv(tmp_path / "b.csv", rows)
    said = halver.run("import", "b.csv", *NEWS, "--label-column", "label")
    assert ("text from “memo”" in said, study.labels()) == (True, ["1", "1", "0"])
    write_csv(tmp_path / "c.csv", [("halver_id", "label"), ("halver-2", 0)])
    halver.run("import", "c.csv", *NEWS, "--label-column", "label", "--known-ids", "overwrite")
    assert study.labels() == ["1", "0", "0"]


def test_mistakes_are_put_right(halver, tmp_path):
    rows = [("a", "Oil", "Oil is dear", "03/04/2024"), ("b", "Rain", "Rain fell", "01/02/2024")]
    write_csv(tmp_path / "a.csv", [("id", "topic", "body", "sent"), *rows])
    halver.run("import", "a.csv", *NEWS, "--text-column", "topic", "--date-order", "day-first")
    assert "sent\t03/04/2024\tday-first" in halver.run("project", "dates", *NEWS)
    assert "comes from “body”" in halver.run("project", "text", "body", *NEWS)
    assert "removed: 1" in halver.run("project", "remove", "a", *NEWS)
    assert "back: 1" in halver.run("project", "restore", "--file", "1", *NEWS)
