import csv
import io
import json

import pytest

from halver.formats.columns.choice import choose_columns

NAMES = ["StartDate", "EndDate", "Progress", "ResponseId", "Q1"]
WORDING = ["Start Date", "End Date", "Progress", "Response ID", "Any comment, good or bad?"]
INNER_IDS = [json.dumps({"ImportId": name, "timeZone": "Z"}, separators=",:") for name in NAMES]
ANSWERS = [
    ["2024-05-01 10:00:00", "2024-05-01 10:03:00", "100", "R_1aB", "The soup was cold, and late."],
    ["2024-05-02 11:00:00", "2024-05-02 11:09:00", "50", "R_2cD", "We will gladly come again."],
]
QUALTRICS = [NAMES, WORDING, INNER_IDS, *ANSWERS]


def as_csv(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), ("\t", "utf-16")])
def test_qualtrics_rows_under_the_header_are_no_documents(opened, values, separator, encoding):
    content = as_csv(QUALTRICS, separator).encode(encoding)
    assert values(content) == [NAMES, *ANSWERS]
    assert list(choose_columns(opened(content)).text) == ["Q1"]
    assert opened(content).notes == [
        f"Line {line} describes the survey's columns and was skipped." for line in (2, 3)
    ]


def test_qualtrics_workbook_has_only_the_wording(values, written):
    assert values(written("xlsx", [NAMES, WORDING, *ANSWERS]), "a.xlsx") == [NAMES, *ANSWERS]


def test_the_wording_can_be_chosen_as_the_header(values):
    assert values(as_csv(QUALTRICS), header_line=2) == [WORDING, *ANSWERS]


def test_the_survey_tools_own_columns_may_be_deleted(values):
    rows = [row[-2:] for row in QUALTRICS]
    assert values(as_csv(rows)) == [rows[0], *rows[3:]]


def test_one_question_may_be_all_that_is_left(values):
    rows = [row[-1:] for row in QUALTRICS]
    assert values(as_csv(rows)) == [rows[0], *rows[3:]]


def test_exports_joined_end_to_end_give_only_answers(values):
    assert values(as_csv(QUALTRICS * 2)) == [NAMES, *ANSWERS, *ANSWERS]


def test_surveymonkey_row_of_kinds_is_no_document(values):
    names = ["Respondent ID", "Collector ID", "Start Date", "How was it?"]
    answers = [["114", "27", "05/01/2024", "Cold soup."], ["115", "27", "05/02/2024", "Fine."]]
    assert values(as_csv([names, ["", "", "", "Open-Ended Response"], *answers])) == [
        names,
        *answers,
    ]


@pytest.mark.parametrize("stamps", [["", "", "", ""], ["unknown"] * 4, ["", "", "", "R_abc"]])
def test_an_answer_without_its_dates_stays(values, stamps):
    rows = [NAMES, [*stamps, "Typed in from paper."], *ANSWERS]
    assert values(as_csv(rows)) == rows


@pytest.mark.parametrize("lines", [1, 3])
def test_a_survey_without_answers_is_refused(refusal, lines):
    assert refusal(as_csv(QUALTRICS[:lines])).startswith("The file is empty apart from its header")


def test_older_qualtrics_files_lose_their_row_of_questions(values):
    content = "V1,V8,Q1,\nResponseID,StartDate,What should we improve?,\nR_1,2017-05-01,Buses,\n"
    assert values(content) == [["V1", "V8", "Q1"], ["R_1", "2017-05-01", "Buses"]]
