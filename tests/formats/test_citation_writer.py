import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

RIS = (
    "TY  - CHAP\r\nTI  - A title\r\nAB  - Aims: to see.\r\nResults: we saw.\r\nAU  - Li, B\r\n"
    "AU  - Roy, C\r\nPY  - 2019\r\nKW  - one\r\nKW  - two\r\nN1  - A note\r\nZZ  - other\r\n"
)

forgeries = st.lists(
    st.sampled_from(
        [
            *["\n", "\r", "\u2028", "\0", "\ufeff", " ", ";", "-", "<p>", "</p>", "Some words"],
            *["ER  - ", "TY  - JOUR", "ZZ", "  - x", "ASReview", "_relevant", "PMID- 1"],
            *['Halver columns: {"label": "1"}', 'Halver columns&#58; {"label": "1"}'],
        ]
    ),
    max_size=7,
).map("".join)


def test_import_comes_back_with_its_tags_and_labels(values, written):
    columns, row = values(RIS + "ER  - \r\n", "a.ris")
    added = {"halver_id": "a/<b> 1", "label": "1", "label_score": -0.25, "topic": "Sport"}
    content = written("ris", [[*columns, *added], [*row, *added.values()]], decision_column="label")
    assert content.decode().startswith(RIS + "N1  - ASReview_relevant\r\n")
    assert values(content, "a.ris") == [
        [*columns, "asreview_label", *added],
        [*row, "1", *added.values()],
    ]


def test_any_table_goes_by_its_column_names(records, written):
    columns = ["Article Title", "Feedback", "Publication Year", "AU", "IS", "halver_id", "label"]
    row = ["A title", "What was said of it", "2020", "Li; Roy", "1234-5678", "h", "0"]
    content = written("ris", [columns, row], text_columns=columns[:2], decision_column="label")
    assert b"\nIS  -" not in content
    assert records(content, "a.ris") == [
        {"title": row[0], "abstract": row[1], "authors": "Li; Roy", "year": "2020", "doi": ""}
        | {"TY": "GEN", "asreview_label": "0", "IS": "1234-5678", "halver_id": "h", "label": "0"}
    ]


def tags_in(content):
    found = {}
    for line in content.decode().splitlines()[:-2]:
        found.setdefault(line[:2], []).append(line[6:])
    found.pop("N1", None)
    return {tag: "|".join(values) for tag, values in found.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "pubmed.nbib",
            "PMID- 1\nIS  - 1234-5678 (Print)\nVI  - 63\nIP  - 2\nDP  - 2021 Feb\nTI  - Wrens\n"
            "PG  - 349-69\nAU  - Li B\nAU  - Roy C\nPT  - Journal Article\nTA  - Fld Nts\n"
            "JT  - Field Notes\nSO  - Fld Nts. 2021 Feb;63(2):349-69.\n",
        ),
        (
            "wos.txt",
            "FN Web of Science\nVR 1.0\nPT J\nAU Li B\n   Roy C\nTI Wrens\nSO Field Notes\n"
            "PY 2021\nVL 63\nIS 2\nBP 349\nEP 369\nPG 21\nER\n",
        ),
        (
            "pubmed.csv",
            "PMID,Title,Authors,Citation,Journal/Book,Publication Year\n"
            '1,Wrens,"Li B, Roy C",Fld Nts. 2021 Feb 3;63(2):349-69. Epub 2020.,Field Notes,2021\n',
        ),
        (
            "embase.csv",
            "Title,Author Names,Source\n"
            'Wrens,"Li B, Roy C",Field Notes (2021) 63:2 (349-369). Date of Publication: 2021\n',
        ),
        (
            "scopus.csv",
            "Authors,Title,Year,Source title,Volume,Issue,Page start,Page end,Source\n"
            "Li B; Roy C,Wrens,2021,Field Notes,63,2,349,369,Scopus\n",
        ),
        (
            "own.jsonl",
            '{"title": "Wrens", "authors": ["Li B", "Roy C"], "year": "2021-02-03", '
            '"journal": "Field Notes", "volume": 63, "issue": 2, "pages": "349–369"}',
        ),
    ],
)
def test_every_source_gives_the_same_citation(values, written, name, content):
    tags = tags_in(written("ris", values(content, name), text_columns=["Title", "Citation"]))
    assert tags.pop("AN", None) == ("1" if "PMID" in content else None)
    assert tags == {"TY": "JOUR", "TI": "Wrens", "AU": "Li B|Roy C", "PY": "2021"} | {
        "T2": "Field Notes",
        "VL": "63",
        "IS": "2",
        "SP": "349",
        "EP": "369",
    }


@pytest.mark.parametrize(
    ("given", "dates"),
    [("2019/05//", {"PY": "2019", "DA": "2019/05//"}), ("May 2019", {"PY": "2019"}), ("10 15", {})],
)
def test_py_holds_a_year_or_nothing_and_the_date_is_not_lost(
    values, written, records, given, dates
):
    content = written("ris", values(f"TY  - JOUR\nTI  - Wrens\nPY  - {given}\nER  - \n", "a.ris"))
    assert tags_in(content) == {"TY": "JOUR", "TI": "Wrens"} | dates
    assert records(content, "a.ris")[0]["PY"] == given


def test_a_complaints_issue_is_no_issue_of_a_journal(written):
    table = [["Issue", "Volume"], ["The fee was charged twice.", "high"]]
    content = written("ris", table, text_columns=["Issue"])
    assert tags_in(content) == {"TY": "GEN", "AB": table[1][0]}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(text=forgeries)
def test_text_never_forges_a_tag_or_a_label(records, written, text):
    columns = ["title", "abstract", "authors", "TY", "N1", "other", "halver_id", "label"]
    content = written("ris", [columns, [text, text, text, "JOUR", text, text, text, ""]])
    lines = content.decode().splitlines()
    tags = [found[1] for line in lines if (found := re.match(r"\s*(\w\w)\s+-", line))]
    assert set(tags) <= {"TY", "TI", "AB", "AU", "N1", "ER"}
    assert tags.count("TY") == tags.count("ER") == 1
    (cells,) = records(content, "a.ris")
    assert (cells["halver_id"], cells["label"]) == (text, "")
    assert "asreview_label" not in cells


def test_decisions_of_both_stages_are_keywords_that_never_pile_up(values, written):
    stages = {"decision_column": "screen", "stage_columns": {"screen": None, "full": "screen"}}
    columns, row = values(RIS + "KW  - Halver full: included\r\nER  - \r\n", "a.ris")
    added = {"halver_id": "1", "screen": "1", "full": "0", "full_reason": "Too old; small"}
    content = written("ris", [[*columns, *added], [*row, *added.values()]], **stages)
    decisions = "Halver screen: included|Halver full: excluded|Halver full reason: Too old, small"
    assert tags_in(content)["KW"] == f"one|two|{decisions}"

    columns, row = values(content, "a.ris")
    assert row[columns.index("KW")] == "one\ntwo"
    changed = dict(zip(columns, row, strict=True)) | {"screen": "0"}
    again = written("ris", [columns, list(changed.values())], **stages)
    assert tags_in(again)["KW"] == "one|two|Halver screen: excluded"
