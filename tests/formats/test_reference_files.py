"""BibTeX, EndNote, databases' plain text, and other tools' decisions."""

import pytest

from halver.formats.columns.choice import choose_columns
from halver.formats.columns.text import shown_text
from halver.formats.references.fields import reference_of
from halver.formats.references.latex import plain_text

BIBTEX = r"""Scopus
EXPORT DATE: 01 May 2024

@String{fn = "Field"}
@ARTICLE{M{\"u}ller, Jr.2019,
  Author = {M{\"u}ller, B. and {Food and Drug Agency}},
  Title = {{Wrens} in
     hedges},
  journal = fn # " Notes", year = 2019, volume = {63}, number = {2}, pages = {100--109},
  abstract = {Of 40 nests, 5% failed.},
  doi = {10.1000/a\_b},
  keywords = {birds, hedges},
}
"""
TAGGED = """%0 Journal Article
%A Müller, B.
%A Food and Drug Agency
%T Wrens in
hedges
%J Field Notes
%D 2019
%V 63
%N 2
%P 100-109
%K birds
hedges
%R https://doi.org/10.1000/a_b
%X Of 40 nests, 5% failed.
"""
XML = """<?xml version="1.0" encoding="UTF-8" ?><xml><records><record>
<ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style face="normal">Müller, B.</style></author><author>Food and Drug Agency</author>
</authors></contributors><titles><title><style face="italic">Wrens</style><style> in hedges</style>
</title><secondary-title>Field Notes</secondary-title></titles><pages>100-9</pages>
<volume>63</volume><number>2</number><keywords><keyword>birds</keyword><keyword>hedges</keyword>
</keywords><dates><year>2019</year></dates><abstract>Of 40 nests,\x0b5% failed.</abstract>
<electronic-resource-num>10.1000/a_b</electronic-resource-num></record></records></xml>
"""


@pytest.mark.parametrize("content", [BIBTEX, BIBTEX.replace("\n", "\r"), TAGGED, XML])
def test_each_format_gives_the_same_reference_and_keeps_it_in_ris(
    records, values, written, content
):
    for file in (content, written("ris", values(content, "a.txt"))):
        (found,) = map(reference_of, records(file, "a.txt"))
        assert (found.title, found.abstract) == ("Wrens in hedges", "Of 40 nests, 5% failed.")
        assert found.authors == ["Müller, B.", "Food and Drug Agency"]
        assert (found.journal, found.year, found.place) == ("Field Notes", "2019", "63(2): 100–109")
        assert (found.doi, found.keywords) == ("10.1000/a_b", ["birds", "hedges"])


def test_no_bibtex_entry_is_lost(opened):
    table = opened(
        "% A comment\n@comment{meta: x}\n@article{a, title={1}}@article{a, title = {2}}\n"
        '@misc{\n title = "3"\n}\n@misc{,\n title={4}, note={x}, note={y}}\n@book(b, title={5})\n'
        "@article{c,\n abstract = {An { opening},\n title = {6},\n}\n"
        "@article{d,\n abstract = {A }} closing},\n title = {7},\n}\n"
        "% @article{e, title={no}}\n@article{f,\n title = {8},\n abstract = {Cut sh",
        "a.bib",
    )
    assert [row.cells["title"] for row in table.rows()] == list("12345678")
    assert "Line 10 starts an entry with a missing" in table.notes[0]
    assert "3 such rows" in table.notes[0]


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"{\'E}tude na\"{\i}ve \c{c}a S\o ren {\ss} \v Rez", "Étude naïve ça Søren ß Řez"),
        (r"\emph{T}-cells, {\it in vivo}, $\alpha$ and $p<0.05$", "T-cells, in vivo, α and p<0.05"),
        (
            r"5% \& 7\% cost $5 to $9, ~3 {[}sic{]} \textless 2",
            "5% & 7% cost $5 to $9, ~3 [sic] < 2",
        ),
        (r"$\frac{1}{n+1}$ and $\sqrt{x}$", "1/(n+1) and √x"),
        (r"C:\Users\data", r"C:\Users\data"),
    ],
)
def test_latex_becomes_letters_and_other_signs_stay(latex, plain):
    assert plain_text(latex) == plain


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (XML[:-30], "cut short"),
        (XML.replace("?>", '?><!DOCTYPE xml [<!ENTITY a "b">]>'), "entities"),
        (XML.replace("<pages>", "<a>" * 200), "nested"),
        ("1. Fld Nts. 2021 Feb;63:1.\n\nWrens.\n\nText.\n\nPMID: 1 [Indexed]\n", "PubMed format"),
        ("1: Li B. Wrens. Fld Nts. 2021;63:1. PMID:\n12.\n", "PubMed format"),
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nLi, B.\nWrens\n", "as RIS"),
        ("RECORD 1\nTITLE\n  Wrens\n", "as RIS"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(refusal, content, words):
    assert words in refusal(content, "a.txt")


def test_rayyans_decision_counts_where_its_reviewers_agree(opened):
    notes = [
        '{"Ann"=>"Included", "Bo"=>"Included"} | RAYYAN-LABELS: a',
        '{"Ann"=>"Excluded"} | RAYYAN-EXCLUSION-REASONS: wrong bird,too old | USER-NOTES: {}',
        '{"Ann"=>"Included", "Bo"=>"Excluded"}',
        '{"Included"=>"Maybe"}',
        '{"Ann"=>false}',
    ]
    ris = "".join(f"TY  - JOUR\nTI  - A\nN1  - RAYYAN-INCLUSION: {n}\nER  - \n" for n in notes)
    cells = (n.replace('"', '""') for n in notes)
    csv = "title,abstract,notes\n" + "".join(f'A,B,"RAYYAN-INCLUSION: {n}"\n' for n in cells)
    for table in (opened(ris, "a.ris"), opened(csv)):
        rows = [row.cells for row in table.rows()]
        assert [row[table.label] for row in rows] == ["Included", "Excluded", "", "", "Excluded"]
        assert rows[1]["rayyan_reasons"] == "wrong bird,too old"
        assert table.notes[-1].endswith("disagree or said Maybe: 2.")


def test_asreviews_unseen_records_have_no_label(opened):
    table = opened("title,abstract,included,asreview_ranking\nA,a,1,1\nB,b,0,2\nC,c,-1,3\n")
    assert [row.cells[table.label] for row in table.rows()] == ["1", "0", None]


@pytest.mark.parametrize("abstract", ["Remark", "Abstract"])
def test_a_file_without_abstracts_says_so_and_shows_only_titles(opened, abstract):
    row = 'Wrens,"Li B, Roy C",Fld Nts. 2021;63:1. Epub 2020,10.1000/a,[No abstract available]'
    table = opened(f"Title,Authors,Citation,DOI,{abstract}\n{row}\n")
    assert "no abstracts" in table.notes[0]
    assert shown_text(next(table.rows()).cells, choose_columns(table).text) == "Wrens"


def test_a_terminals_colour_codes_hide_no_bibtex_field(records):
    entry = "@article{a,\n  title = {Oil},\n  abstract = {" + "More words. " * 200 + "}\n}\n"
    coloured = entry.replace("  title = {Oil},", "\x1b[32m  title = {Oil},\x1b[0m")
    assert records(coloured, "a.bib") == records(entry, "a.bib")


def test_two_passes_over_the_references_do_not_disturb_each_other(opened):
    table = opened("".join(f"@book{{k,title={{Book {n}}}}}\n" for n in range(3)), "books.bib")
    pairs = zip(table.rows(), table.rows(), strict=True)
    assert [(a.line, b.cells["title"]) for a, b in pairs] == [
        (n + 1, f"Book {n}") for n in range(3)
    ]
