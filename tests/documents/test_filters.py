import json

import pytest

from halver.documents import row_filters, search
from halver.errors import UserError
from halver.store import filters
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
            (["a=b=x"], [0]),
            (["tags=blue"], [0]),
            (["tags="], [1, 2, 3, 4]),
        ]:
            conditions = filters.parsed(written, project.columns)
            assert list(filters.matching(session, project, conditions)) == expected, written
        assert [d.position for d in search.find(session, project, "oil", [3, 4]).documents] == [4]


@pytest.mark.parametrize("written", ["year", "colour=red", "year>=soon"])
def test_a_filter_that_cannot_work_is_refused(written):
    with pytest.raises(UserError):
        filters.parsed([written], ["year"])


def test_a_search_finds_filtered_rows_beyond_its_first_matches(study, monkeypatch):
    monkeypatch.setattr(search, "MOST_MATCHES", 3)
    project = study.add_texts([f"oil no{n}" for n in range(30)]).project
    with study.database.read() as session:
        found, is_cut_short = search.find(session, project, "oil", [29])
    assert ([d.position for d in found], is_cut_short) == ([29], False)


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
