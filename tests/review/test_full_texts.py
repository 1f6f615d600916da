import io
import re

from PIL import Image
from sqlalchemy import select

from halver.documents.review.attachments import LARGEST_PDF
from halver.store.projects import Role
from halver.store.review.full_texts import FullText
from tests.support.stages import FULL, QUESTIONS, SCREENING, Stages, pdf
from tests.support.web import Web, words

TITLES = [f"A randomised trial of {drug} in arthritis" for drug in ("aspirin", "naproxen", "gold")]


def test_a_pdf_is_attached_read_on_another_server_replaced_and_removed(stages, other_process):
    stages.include(2, 5, 9)
    first, second = pdf("Methods <b>and</b> results", "Page two"), pdf("Another")
    stages.attach(5, first, "../a<script>.html").raise_for_status()
    assert stages.next() == 5  # it can be read now

    other = Web(other_process)
    browser, here = other.browser(), f"{stages.here}/full-texts/5"
    reader = browser.get(here).text
    assert "a&lt;script&gt;.html.pdf" in reader and "Methods &lt;b&gt;and" in reader
    drawn = Image.open(io.BytesIO(browser.get(f"{here}/pages/2").content))
    assert drawn.convert("L").getextrema()[0] < 80
    assert browser.get(f"{here}/pages/3").status_code == 404
    file = browser.get(f"{here}/file")
    assert file.content == first and file.headers["content-type"] == "application/pdf"
    assert file.headers["content-disposition"].startswith("attachment;")

    stages.attach(5, second).raise_for_status()
    stale = {"seen": re.search(r'name="seen" value="(\w+)"', reader)[1]}
    assert browser.post(f"{here}/remove", data=stale).status_code == 409
    assert browser.post(here, data=stale, files={"file": ("a.pdf", first)}).status_code == 409
    other.close()
    assert stages.api.get(f"{FULL}/full-texts/5").content == second
    stages.api.delete(f"{FULL}/full-texts/5").raise_for_status()
    assert stages.api.get(f"{FULL}/full-texts/5").status_code == 404


def test_only_a_real_pdf_within_the_limit_is_taken_and_it_goes_with_the_project(stages, study):
    stages.attach(1, good := pdf("Good")).raise_for_status()
    for content, cause in [
        (b"<html><script>alert(1)</script>", "no PDF"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'><!-- %PDF-1.4 --></svg>", "damaged"),
        (good[:200], "damaged"),
        (b"", "no PDF"),
        (good.ljust(LARGEST_PDF + 1), "at most 50 MB"),
    ]:
        assert cause in stages.attach(1, content).json()["detail"]
    assert stages.api.get(f"{FULL}/full-texts/1").content == good
    stages.api.delete("/projects/news").raise_for_status()
    assert stages.api.get(f"{FULL}/full-texts/1").status_code == 404
    stages.api.post("/projects/news/purge").raise_for_status()
    with study.database.read() as session:
        assert not session.scalars(select(FullText)).all()


def test_a_report_that_is_not_retrieved_is_not_asked_until_that_is_taken_back(stages, study):
    api, ann = stages.api, stages.web.browser(study.add_user("Ann", Role.ANNOTATOR))
    stages.include(1, 2, 3)
    assert words(ann.get(f"{stages.here}/awaiting")) == "3 for you to read"
    assert stages.next() == 1
    for position in (1, 1, 2):
        api.put(f"{FULL}/not-retrieved/{position}").raise_for_status()
    assert stages.assess_all() == [3]
    assert words(ann.get(f"{stages.here}/awaiting")) == ""
    assert "assessed already" in api.put(f"{FULL}/not-retrieved/3").text
    assert [each["not_retrieved"] for each in api.get(f"{FULL}/full-texts").json()] == [1, 1, 0]
    api.delete(f"{FULL}/not-retrieved/1").raise_for_status()
    stages.attach(2, pdf("It came after all")).raise_for_status()
    assert "has a PDF" in api.put(f"{FULL}/not-retrieved/2").text
    assert stages.assess_all() == [2, 1]


def test_many_pdfs_are_matched_and_the_rest_are_named(study, web):
    titles = [*TITLES, f"{TITLES[0]}: the protocol", "Ibuprofen for back pain in old age"]
    rows = [(n, title, f"About no{n}.", f"10.1000/{n}") for n, title in enumerate(titles)]
    study.add_rows([("id", "title", "abstract", "doi"), *rows])
    stages = Stages(study, web)
    stages.include(0, 1, 2, 4)
    study.answer(3, False)
    stages.attach(4, kept := pdf("Attached before"))
    files = {
        "download.pdf": (pdf(titles[0]), "attached", ["0"]),
        "10.1000_1.pdf": (pdf(""), "attached", ["1"]),
        "main.pdf": (pdf("doi:10.1000/2"), "ambiguous", ["2"]),
        "supplement.pdf": (pdf(f"Supplement to\n{titles[2]}"), "ambiguous", ["2"]),
        "protocol.pdf": (pdf(titles[3]), "unmatched", []),
        "other.pdf": (pdf(titles[4]), "refused", ["4"]),
        "page.pdf": (b"<html>", "refused", []),
    }
    sent = [("file", (name, content)) for name, (content, _, _) in files.items()]
    for _ in range(2):  # the same again changes nothing
        placed = stages.api.post(f"{FULL}/full-texts", files=sent).json()
        assert [(each["outcome"], each["ids"]) for each in placed] == [
            f[1:] for f in files.values()
        ]
    listed = stages.api.get(f"{FULL}/full-texts").json()
    assert [each["file"] for each in listed] == ["download.pdf", "10.1000_1.pdf", None, "paper.pdf"]
    assert stages.api.get(f"{FULL}/full-texts/4").content == kept
    assert listed[0]["doi"] == "10.1000/0"
    study.configure(blind=True)
    assert "10.1000" not in web.browser().get(f"{stages.here}/full-texts/3").raise_for_status().text


def test_a_merge_keeps_the_first_opinion_and_the_pdf_of_the_copy(study, web):
    header = ("id", "title", "abstract", "year", "doi")
    study.add_rows(
        [header, (0, TITLES[0], "A far longer abstract.", 2020, ""), (1, TITLES[2], "B", 2001, "")]
    )
    study.add_rows([header, (2, f"{TITLES[0]}.", "Short.", 2020, "")])
    stages = Stages(study, web, answers_needed=2)
    api, ann = stages.api, web.api(study.add_user("Ann", Role.ANNOTATOR))
    api.put("/projects/news/merges/2", json={"state": "apart"}).raise_for_status()
    stages.include(0, 2)
    stages.attach(2, content := pdf("The paper"))
    stages.assess(2)
    api.put("/projects/news/merges/2", json={"state": "merged"}).raise_for_status()
    assert api.get(f"{FULL}/full-texts/0").content == content
    assert (stages.assess_all(), stages.assess_all(ann)) == ([], [2])
    assert (stages.counts()["sought"], stages.counts()["included"]) == (1, 1)
    api.put("/projects/news/merges/2", json={"state": "apart"}).raise_for_status()
    assert stages.assess_all() == [0]


def test_one_call_adds_the_usual_stage_once(study, web):
    study.add_texts(TITLES).configure(answers_needed=2, guidelines="Adults only")
    api = web.api()
    made, again = (api.post(f"{SCREENING}/full-text-stage").json() for _ in range(2))
    assert made == again and len(api.get(QUESTIONS).json()) == 2
    assert (made["follows"], made["answers_needed"]) == ("label", 2)
    assert made["guidelines"] == "Adults only" and "Wrong population" in made["reasons"]
    refused = api.patch(SCREENING, json={"classes": ["Yes", "No", "Maybe"]})
    assert "keeps its yes and no" in refused.text
