import pytest

from halver.documents import search

TEXTS = [
    "A long report that mentions oil once, and later crude jokes, among many other matters.",
    "Crude oil prices rose.",
    "The Café sells C++ books.",
    "这家店的外卖很好吃",
    "Crude oil prices rose.",
    "toil and trouble AND NOT near",
]


def test_queries_are_plain_words_in_any_script(study):
    project = study.add_texts(TEXTS).project
    expected = {
        "crude oil": [1, 0],
        "PRICE": [1],
        "cafe c++": [2],
        "外卖": [3],
        "卖外": [],
        'AND NOT "near*(': [5],
        "'; DROP TABLE x --": [],
        "%\0": [],
    }
    with study.database.read() as session:
        for query, positions in expected.items():
            assert [d.position for d in search.find(session, project, query).documents] == positions


def test_another_project_never_matches(study):
    study.add_texts(["wheat"])
    (path := study.folder / "other.csv").write_text("text\noil\n")
    study.add_file(path, project="other")
    with study.database.read() as session:
        assert search.find(session, study.project, "oil").documents == []


@pytest.mark.backend("postgres")
def test_a_text_with_very_many_long_words_is_indexed(study):
    words = [f"{number:040}" + "x" * 20 for number in range(30_000)]
    project = study.add_texts([" ".join(words)]).project
    with study.database.read() as session:
        assert len(search.find(session, project, words[5]).documents) == 1
