import re

import pytest

from halver.documents import copies
from halver.errors import UserError
from halver.formats.references.sections import sections_of
from halver.store.projects import Role
from tests.support.web import words

RIS = """TY  - JOUR
TI  - Wrens in hedges
AB  - AIMS: To count wrens. Main results: Tall hedges held more.
AU  - Quillon, B.
AD  - Quillon Institute
PY  - 2019
JF  - Zetland Notes
VL  - 63
IS  - 2
SP  - 100-9
DO  - 10.1000/zetland<1>
KW  - birds
ER  -
"""


@pytest.fixture
def review(study):
    (path := study.folder / "a.ris").write_text(RIS)
    study.add_file(path)
    return study


@pytest.mark.backend("sqlite")
def test_a_reference_is_shown_as_a_citation_without_ticking_columns(review, web):
    review.configure(words_for=["tall"])
    page = web.browser().get(f"/questions/{review.question.id}/label")
    assert re.findall("<mark[^>]*>(.*?)</mark>", page.text)[0] == "Tall"
    assert "Wrens in hedges Quillon, B. Zetland Notes 2019 63(2): 100–109" in words(page)
    assert 'href="https://doi.org/10.1000/zetland%3C1%3E"' in page.text
    assert re.findall('class="section-name">(.*?)<', page.text) == ["AIMS", "Main results"]
    assert "Keywords birds" in words(page)


def test_blind_screening_leaves_annotators_no_route_to_authors_or_journal(review, web):
    ann, project = review.add_user("Ann", Role.ANNOTATOR), review.project
    shown = ["year", "authors", "JF", "AD", "doi"]
    copies.show_columns(review.workspace, project.id, shown)
    question = "/projects/news/questions/label"
    assert web.api().patch(question, json={"blind": True}).json()["blind"] is True

    browser, api, here = web.browser(ann), web.api(ann), f"/questions/{review.question.id}"
    seen = [browser.get(f"{here}/{path}") for path in ("label", "text/0", "documents/0")]
    seen += [api.post(f"{question}/next"), api.get("/projects/news/documents")]
    for page in seen:
        assert "Wrens" in page.text
        assert not re.search("quillon|zetland", page.text, re.IGNORECASE)
    assert api.get("/projects/news/documents?q=Quillon").json()["documents"] == []
    assert api.get("/projects/news/documents?where=JF~Zet").is_client_error
    assert api.get("/projects/news/documents?where=year=2019").json()["documents"]
    with pytest.raises(UserError, match="blind"):
        copies.show_columns(review.workspace, project.id, ["authors"])
    rows = [("Title", "Authors", "DOI"), ("Bats", "Roy C", "10.1000/b")]
    assert "blind" in review.add_rows(rows, text=["Title", "Authors"]).messages[0]

    review.configure(blind=False)
    assert review.project.shown_columns == shown
    review.add_rows(rows, text=["Title", "Authors"])
    with pytest.raises(UserError, match="part of the text"):
        review.configure(blind=True)


@pytest.mark.parametrize(
    ("abstract", "headings"),
    [
        ("Lead in. DESIGN AND SETTING: A trial.RESULTS: None.", "|DESIGN AND SETTING|RESULTS"),
        ("Background. Wrens sing. Methods. We listened.", "Background|Methods"),
        ("Aim\nTo see.\n\nConclusion\nWe saw.", "Aim|Conclusion"),
        ("We ask. The results were these: one. Our conclusion: two.", ""),
    ],
)
def test_sections_keep_their_places_in_the_abstract(abstract, headings):
    found = sections_of(abstract)
    assert "|".join(section.heading for section in found) == headings
    for heading, heading_start, text, start in found:
        assert abstract.startswith(heading, heading_start)
        assert abstract.startswith(text, start)


@pytest.mark.backend("sqlite")
def test_the_duplicates_page_marks_what_differs_and_shows_the_labels(review, web):
    review.add_rows(
        [("title", "authors", "doi"), ("WRENS in <tall> hedges", "", "10.1000/zetland<1>")]
    )
    review.answer(0, "1"), review.answer(1, "0")
    client, url = web.browser(), f"/questions/{review.question.id}/merges"
    page = client.get(url).text
    assert re.findall("<mark>(.*?)</mark>", page) == ["&lt;tall&gt;"]
    assert re.findall('class="chip (\\w+)"', page) == ["yes", "no"]
    assert "labels differ: 1" in words(client.post(url, follow_redirects=True))
    saved = client.post(f"{url}/1", data={"confirmed": True}, headers={"HX-Request": "true"}).text
    assert 'id="count-merged" hx-swap-oob="true">1<' in saved
    assert 'class="chip yes"' in saved
