"""Which rows an export holds, and what it says of them, with several files and questions."""

import json
import re

import pytest

from halver.annotation import answers
from halver.documents import merges, row_filters
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.results.export import exporting
from halver.store.answers import Kind
from halver.store.projects import Project
from tests.support.tables import PUBMED, SCOPUS, add_tables


def content(study, file_format, everything=True, **scope):
    scope = exporting.Scope(**scope)
    export = exporting.export(study.workspace, study.project, file_format, everything, scope)
    return b"".join(export.chunks).decode()


def column(study, name, everything=True, **scope):
    rows = map(json.loads, content(study, "jsonl", everything, **scope).splitlines())
    return {row["halver_id"]: row[name] for row in rows}


def ids(study, everything=True, **scope):
    return " ".join(column(study, "halver_id", everything, **scope))


def add_question(study, key, **settings):
    with study.database.write() as session:
        project = session.get(Project, study.project.id)
        return questions.create(session, project, key, QuestionSettings(**settings))


def answer(study, question, position, value):
    with study.database.write() as session:
        answers.give(session, question, study.lead, answers.Given(position, Kind.LABEL, value))


@pytest.fixture
def review(study):
    """p1 and s2 are the fuller rows of two papers that came in twice."""
    add_tables(study, SCOPUS, PUBMED)
    study.answer(0, "1")
    study.answer(4, "0")
    merges.merge_likely(study.workspace, study.project)
    return study


def test_duplicates_are_marked_in_a_column(review):
    marks = {"s1": "p1", "s2": "", "p1": "", "p2": "s2", "p3": ""}
    assert column(review, "halver_duplicate_of") == marks
    first = json.loads(content(review, "jsonl").splitlines()[0])
    assert list(first)[-3:] == ["label_score", "halver_duplicate_of", "label_final"]
    assert content(review, "ris").count('"halver_duplicate_of": "p1"') == 1


def test_one_row_for_each_paper_keeps_its_label_and_each_persons_answer(review):
    assert column(review, "label", unique=True) == {"s2": "", "p1": "1", "p3": "0"}
    assert ids(review, False, unique=True, positives=True) == "p1"
    assert column(review, "label_by_Lead", False, unique=True, people=True) == {
        "p1": "1",
        "p3": "0",
    }


def test_a_paper_stays_when_a_filter_leaves_out_its_fuller_row(review):
    from_scopus = [{"column": "id", "test": "~", "value": "s"}]
    assert ids(review, unique=True, conditions=from_scopus) == "s1 s2"


def test_a_questions_own_rows_are_those_within_its_limit_with_its_labels(study):
    add_tables(study, SCOPUS, PUBMED)
    second = add_question(study, "second")
    study.answer(2, "1")
    for position in (1, 4):
        answer(study, second, position, "1")
    row_filters.limit(study.database, second, [{"column": "year", "test": "=", "value": "2019"}])
    own = {"question": "second", "own_rows": True}
    assert ids(study, **own) == "s1 p1 p3"
    assert ids(study, False, **own) == ids(study, False, positives=True, **own) == "p3"
    assert ids(study, False, question="second") == "s2 p1 p3"
    assert ids(study, own_rows=True) == "s1 s2 p1 p2 p3"
    assert ids(study, conditions=[{"column": "id", "test": "=", "value": "s2"}], **own) == ""


@pytest.mark.backend("sqlite")
def test_ris_carries_the_decision_of_the_question_asked_for(study):
    study.add_rows([("text", "asreview_label"), ("Oil is dear.", "1"), ("Rain fell.", "1")])
    second, stars = add_question(study, "second"), add_question(study, "stars", classes=[*"102"])
    study.answer(0, "1")
    answer(study, second, 0, "0")
    answer(study, stars, 0, "1")
    for key, decisions in [(None, ["relevant"]), ("second", ["irrelevant"]), ("stars", [])]:
        assert re.findall(r"N1  - ASReview_(\w+)", content(study, "ris", question=key)) == decisions


@pytest.mark.backend("sqlite")
def test_ris_takes_each_rows_title_and_abstract_from_its_own_file(study):
    study.add_rows([("title", "abstract"), ("Oil", "Oil is dear.")])
    study.add_rows([("Article Title", "Abstract"), ("Rain", "Rain fell.")])
    study.add_rows(
        [("head", "memo", "comment"), ("Sun", "Sun shone.", "Not read.")], text=["head", "memo"]
    )
    add_question(study, "abstract")
    assert re.findall(r"TI  - (.*)\r\nAB  - (.*)\r", content(study, "ris")) == [
        ("Oil", "Oil is dear."),
        ("Rain", "Rain fell."),
        ("Sun", "Sun shone."),
    ]
