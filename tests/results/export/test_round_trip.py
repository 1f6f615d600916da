import csv
import io
import json
import random

import pytest

from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.projects import projects
from halver.results.export import exporting
from halver.store import filters

PIECES = [
    "007",
    "NA",
    "=1+1",
    "'",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    " ",
    "-",
    "é",
    "外",
    "😀",
    "\\",
    "<b>",
]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_any_table_survives_import_export_and_import_again(study, file_format):
    rng = random.Random(file_format)

    def cell():
        return "".join(rng.choices(PIECES, k=rng.randrange(6)))

    def exported(name, as_format):
        with study.database.read() as session:
            project = projects.named(session, name)
        return b"".join(exporting.export(study.workspace, project, as_format, True).chunks)

    rows = [{"id": cell(), "text": f"{cell()}word{cell()}", "note": cell()} for _ in range(300)]
    (first := study.folder / "first.jsonl").write_text("\n".join(map(json.dumps, rows)))
    study.add_file(first, project="first")
    (again := study.folder / f"again.{file_format}").write_bytes(exported("first", file_format))
    study.add_file(again, project="again")

    before, after = (
        list(map(json.loads, exported(name, "jsonl").splitlines())) for name in ("first", "again")
    )
    assert [{column: row[column] for column in rows[0]} for row in after] == rows
    assert [row["halver_id"] for row in after] == [row["halver_id"] for row in before]


def test_json_numbers_keep_their_spelling(study):
    numbers = ["1.1", "1.10", "1E3", "-0.0", "0.12345678901234567890123"]
    lines = [f'"id": {n}, "text": "Part {n}", "more": [{{"é": {n}}}, null]' for n in numbers]
    (path := study.folder / "parts.jsonl").write_text("".join(f"{{{line}}}\n" for line in lines))
    study.add_file(path)
    packed = io.BytesIO(b"".join(archive.export(study.workspace, study.project).chunks))
    for project in (study.project, unarchive(study.workspace, packed, None)):
        as_jsonl, as_csv = (
            b"".join(exporting.export(study.workspace, project, kind, True).chunks).decode(
                "utf-8-sig"
            )
            for kind in ("jsonl", "csv")
        )
        assert all(line in as_jsonl for line in lines)
        rows = csv.DictReader(io.StringIO(as_csv))
        assert [(row["halver_id"], row["id"]) for row in rows] == [(n, n) for n in numbers]
        with study.database.read() as session:
            wanted = filters.parsed(["id=1.10"], project.columns)
            assert list(filters.matching(session, project, wanted)) == [1]
