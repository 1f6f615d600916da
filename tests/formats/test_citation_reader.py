import pytest

from halver.formats.references.fields import holds_references

RIS = """\
TY  - JOUR
T1  - Sleep in
      older adults
AU  - Müller, A
AU  - Li, B
N2  - Aims: to see.
ER visits fell.
Y1  - 2019/05//
DO  - https://doi.org/10.1000/Ab1
KW  - sleep
ageing
ZZ  - unknown
ER  -
"""
PUBMED = """\
PMID- 101
DP  - 2019 May
TI  - Sleep in
      older adults
LID - S01 [pii]
LID - 10.1000/Ab1 [doi]
FAU - Müller, A
AU  - Müller A
FAU - Li, B
MH  - Sleep

"""
WEB_OF_SCIENCE = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Müller, A
   Li, B
TI Sleep in
   older adults
PY 2019
DI 10.1000/Ab1
UT WOS:1
ER

EF
"""
MAIN = {
    "title": "Sleep in older adults",
    "authors": "Müller, A; Li, B",
    "year": "2019",
    "doi": "10.1000/Ab1",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (RIS, {"abstract": "Aims: to see.\nER visits fell.", "KW": "sleep\nageing"}),
        (RIS, {"Y1": "2019/05//", "ZZ": "unknown"}),
        (PUBMED, {"PMID": "101", "MH": "Sleep", "DP": "2019 May"}),
        (WEB_OF_SCIENCE, {"UT": "WOS:1"}),
    ],
)
def test_joined_files_give_main_fields_and_every_other_tag(opened, content, kept, line_end):
    table = opened(f"\ufeff{content}".replace("\n", line_end) * 2, "a.txt")
    assert table.columns[:5] == ["title", "abstract", "authors", "year", "doi"]
    assert [row.cells.items() >= (MAIN | kept).items() for row in table.rows()] == [True, True]
    assert holds_references(table.columns)
    assert [note for note in table.notes if "no abstracts" not in note] == []


@pytest.mark.parametrize(
    "content",
    [
        f"Provider: Any\n\n1.\n{RIS}NL  - late\n\nLink to the text\n\n2.\n{RIS}",
        RIS.rstrip() + RIS,
        RIS + RIS.replace("TY  - JOUR\n", ""),
        RIS + "\nID  - 2\n" + RIS,
        RIS.replace("  -", " -") * 2,
        RIS.replace("  -", "  –") * 2,
        RIS.replace("ER  -\n", "") * 2,
    ],
)
def test_no_reference_is_lost_or_made_up(records, content):
    assert [cells["title"] for cells in records(content, "a.txt")] == [MAIN["title"]] * 2


def test_signs_of_damage_get_a_note(opened):
    (note,) = opened(RIS + RIS[:40], "a.ris").notes
    assert note.startswith("Line 14 starts a reference that has no ER line")
    (note,) = opened(RIS.replace("ZZ", "T1"), "a.ris").notes
    assert "more than one title" in note


@pytest.mark.parametrize("second", [PUBMED, "  " + RIS, RIS.replace("TY  ", "ty  ")])
def test_reference_that_would_be_passed_over_is_refused(refusal, second):
    assert refusal(RIS + second, "a.ris").startswith("Line 14 seems to start a reference")


def test_table_that_quotes_a_reference_is_a_table(opened):
    assert opened(f'id,text\n1,"See\n{RIS}"\n').columns == ["id", "text"]


def test_asreview_decisions_become_a_column(records, refusal):
    notes = ["ASReview_relevant", "<p>ASReview_irrelevant</p>", "ASReview_not_seen", "Read it."]
    content = "".join(RIS.replace("ZZ  - unknown", f"N1  - {note}") for note in notes)
    assert [(cells["asreview_label"], cells["N1"]) for cells in records(content, "a.ris")] == [
        ("1", ""),
        ("0", ""),
        ("", ""),
        ("", "Read it."),
    ]
    assert "both" in refusal(RIS.replace("ZZ  - unknown", f"N1  - {notes[0]} {notes[1]}"), "a.ris")


def test_a_book_has_its_title(records):
    content = "TY  - BOOK\nBT  - Oil\nER  - \nTY  - CHAP\nTI  - Prices\nBT  - Oil\nER  - \n"
    found = [(row["title"], row["BT"]) for row in records(content, "a.ris")]
    assert found == [("Oil", ""), ("Prices", "Oil")]
