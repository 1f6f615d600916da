import json

import pytest

from halver.documents import row_filters
from halver.errors import UserError
from halver.store import filters
from halver.store.columns import comparing, values
from halver.store.columns.column import ColumnValues
from tests.support.corpus import stories

RECORDS = [
    {"text": "oil one", "source": "Web", "year": "2019", "a=b": "x", "tags": ["red", "blue"]},
    {"text": "oil two", "source": "web ", "year": 2021, "tags": []},
    {"text": "oil three", "source": "phone\0", "year": "2020-06-01"},
    {"text": "wheat", "source": "", "year": "900"},
    {"text": "oil one", "source": "100%", "year": "unknown"},
]


def test_conditions_compare_as_a_person_would(study):
    (path := study.folder / "rows.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    study.add_file(path, text=["text"])
    project = study.project
    with study.database.read() as session:
        for written, expected in [
            (["source=web"], [0, 1]),
            (["SOURCE = web", "source=100%"], [0, 1, 4]),
            (["source!=web", "source!="], [2, 4]),
            (["source~%"], [4]),
            (["year>=2020"], [1, 2]),
            (["year<=2020"], [0, 2, 3]),
            (["year>=2019", "year<=2019", "source=web"], [0]),
            (["year>=2020-06-01 0:01"], []),
            (["year<=2020-06-01T09:00"], [2]),
            (["tags!=red", "tags!="], []),
            (["a=b=x"], [0]),
            (["tags=blue"], [0]),
            (["tags="], [1, 2, 3, 4]),
        ]:
            conditions = filters.parsed(written, project.columns)
            assert list(filters.matching(session, project, conditions)) == expected, written


@pytest.mark.parametrize("written", ["year", "colour=red", "year>=soon", "year<=2024-13"])
def test_a_filter_that_cannot_work_is_refused(written):
    with pytest.raises(UserError):
        filters.parsed([written], ["year"])


def test_a_limited_question_asks_only_about_its_rows(study):
    study.add_rows([("text", "batch"), *((text, n) for n, text in enumerate(stories(6)))])
    other = (study.next() + 1) % 6
    only = [{"column": "batch", "value": str(other)}]
    assert row_filters.limit(study.database, study.question, only) == 1
    assert study.next() == other
    with pytest.raises(UserError, match="No row"):
        row_filters.limit(study.database, study.question, [{"column": "batch", "value": "9"}])


def test_files_may_spell_a_column_or_a_date_differently(study):
    study.add_rows([("text", "Date"), ("oil one", "2024/3/5"), ("oil two", "2024-10-01")])
    study.add_rows([("text", "date"), ("oil three", "2024-02-01")])
    project = study.project
    with study.database.read() as session:
        for written in ("date<=2024-03-31", "Date<=2024-9-30"):
            conditions = filters.parsed([written], project.columns)
            assert list(filters.matching(session, project, conditions)) == [0, 2]


def test_long_numbers_are_compared_exactly():
    ids = ColumnValues.from_sparse({0: "9007199254740992", 1: "9007199254740993"}, 3)
    assert comparing.passing(ids, ">=", ["9007199254740993"]).tolist() == [False, True, False]


@pytest.mark.backend("sqlite")
def test_a_large_projects_columns_are_saved_ahead_and_survive_damage(study, monkeypatch):
    monkeypatch.setattr(values, "SAVED_FROM", 2)
    rows = zip(stories(3), ["10", "9", ""], ["2024-03-05", "", "2023/1/2"], strict=True)
    study.add_rows([("text", "size", "day"), *rows])
    project, settings = study.project, study.workspace.settings
    assert not values.is_prepared(settings, project)
    with study.database.read() as session:
        values.prepare(settings, session, project)
        assert values.is_prepared(settings, project)
        study.workspace.features.discard_all_but([project], float("inf"))
        files = list(values.folder_of(settings, project).glob("*.npz"))
        assert len(files) >= 2
        size = values.values_of(session, project, "size")
        assert size.ranks[size.codes].tolist()[:2] == [10, 9]
        for file in files:
            file.write_bytes(file.read_bytes()[:200])
        day = values.values_of(session, project, "day")
        assert day.days[day.codes].astype(str).tolist() == ["2024-03-05", "NaT", "2023-01-02"]
        assert not values.values_of(session, project, "size").holds_dates
