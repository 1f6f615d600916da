import pytest

from halver.documents import copies, search
from halver.store.projects import Role
from tests.support.searching import found

TEXTS = [
    "A long report that mentions oil once, and later crude jokes, among many other matters.",
    "Crude oil prices rose.",
    "The Café sells C++ books.",
    "这家店的外卖很好吃",
    "Crude oil prices rose.",
    "toil and trouble AND NOT near",
    "Non-crude\noilseed, by e-mail",
]


def test_queries_in_any_script(study):
    study.add_texts(TEXTS)
    assert found(study, "crude oil") == [1, 6, 0]
    expected = {
        "PRICE": [1],
        "cafe c++": [2],
        "外卖": [3],
        "卖外": [],
        '"外卖很好"': [3],
        '"很好 外卖"': [],
        "books OR trouble OR 外卖": [2, 3, 5],
        "(jokes OR prices) AND oil": [0, 1],
        "oil -prices": [0, 6],
        "oil NOT prices -e-mail": [0],
        "-oil": [2, 3, 5],
        '"crude oil"': [1],
        "“CAFÉ sells” books": [2],
        '"oil"': [0, 1],
        '"oil crude': [],
        'oil -"crude oil"': [0, 6],
        '"and not" near*(': [5],
        'OR oil jokes OR - ""': [0],
        "'; DROP TABLE x --": [],
        "%\0": [],
    }
    assert {query: sorted(found(study, query)) for query in expected} == expected
    assert found(study, "prices", where=["id=4"]) == [4]  # a copy stands in for its original


def test_notes_and_columns_are_searched_by_those_who_may_see_them(study):
    rows = [("wheat", "Reuters Zürich", "alpha"), ("corn", "Zoo", "beta"), ("rice", "", "")]
    study.add_rows([("text", "source", "secret"), *rows], text=["text"])
    copies.show_columns(study.workspace, study.project.id, ["source"])
    anna = study.add_user("Anna", Role.ANNOTATOR)
    study.answer(1, True, anna, note="Check the harvest")
    study.answer(2, True, note="Late harvest")
    for user, expected in [(study.lead, [1, 2]), (anna, [1])]:
        assert sorted(found(study, "harvest", user)) == expected
        assert found(study, "zurich wheat", user) == found(study, '"reuters zürich"', user) == [0]
        for nowhere in ("alpha", "euters", "zo", '"zürich zoo"'):
            assert found(study, nowhere, user) == []
    assert sorted(found(study, "-late", anna)) == [0, 1, 2]


def test_every_match_is_counted_though_only_the_first_are_ranked(study, web):
    study.add_texts([f"oil no{n}" if n % 5 else f"gas no{n}" for n in range(1500)])
    reply = web.api().get("/projects/news/documents?q=oil&offset=1100&limit=1000").json()
    assert (reply["total"], len(reply["documents"]), reply["next_offset"]) == (1200, 100, None)
    assert reply["is_cut_short"] and search.MOST_RANKED < 1200


def test_another_project_never_matches(study):
    study.add_texts(["wheat"])
    (path := study.folder / "other.csv").write_text("text\noil\n")
    study.add_file(path, project="other")
    assert found(study, "oil") == []


@pytest.mark.backend("postgres")
def test_a_text_with_very_many_long_words_is_indexed(study):
    words = [f"{number:040}" + "x" * 20 for number in range(30_000)]
    study.add_texts([" ".join(words)])
    assert found(study, words[5]) == [0]
