import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import PHONE, check
from tests.browser.test_team import join
from tests.support.corpus import write_csv
from tests.support.label_page import GLANCE_MS, press
from tests.support.stages import pdf

TITLES = [
    "A trial of aspirin for knee arthritis",
    "Naproxen against placebo: a trial in gout",
    "Ibuprofen in back pain, a randomised trial",
    "Celecoxib after hip surgery: a small trial",
    "The history of willow bark",
    "An editorial on the price of drugs",
]


def searches(folder):
    """Each has four references, and two are in both."""
    ris = folder / "embase.ris"
    ris.write_text(
        "".join(
            f"TY  - JOUR\nTI  - {TITLES[n]}\nAB  - Results, number {n}.\nAU  - Ito, K.\n"
            f"PY  - 2020\nDO  - 10.1000/{n}\nER  - \n\n"
            for n in range(4)
        )
    )
    rows = [
        (TITLES[n], f"Findings of no. {n}.", "Ito K", 2020, f"10.1000/{n}") for n in range(2, 6)
    ]
    header = ("Title", "Abstract", "Authors", "Year", "DOI")
    return [ris, write_csv(folder / "scopus.csv", [header, *rows])]


def as_file(name, content):
    return {"name": name, "mimeType": "application/pdf", "buffer": content}


def shown(page):
    return TITLES.index(page.locator("#document .document-title").inner_text())


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


@pytest.mark.backend("sqlite")
def test_two_reviewers_go_from_two_searches_to_the_diagram(halver, open_page, tmp_path):
    lead = open_page(halver.serve().link)
    lead.locator("[type=file]").set_input_files(searches(tmp_path))
    expect(lead.get_by_role("radio", name="A systematic review")).to_be_checked()
    lead.get_by_label("What do you want to know").fill("Is this a trial?")
    lead.get_by_role("button", name="Start labelling").click()
    expect(lead.locator("#document")).to_be_visible()
    screening = lead.url.split("/label")[0]
    lead.goto(f"{screening}/merges")
    lead.get_by_role("button", name=re.compile("Merge all")).click()
    expect(lead.locator("#count-merged")).to_have_text("2")
    go_to(lead, "Team")
    lead.get_by_label("Answers that a document needs").fill("2")
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_role("status")).to_have_text("Saved.")
    ann = join(lead, open_page, "Ann")
    expect(ann.locator("#document")).to_be_visible()
    go_to(lead, "Overview")
    lead.get_by_role("button", name="Add the full-text stage").click()
    expect(lead.get_by_text("Nothing is included yet")).to_be_visible()
    full_texts = lead.url

    # Each has a record on the screen, which the other cannot get meanwhile.
    lead.goto(f"{screening}/label")
    for page, count in [(lead, 5), (ann, 6), (lead, 1)]:
        page.reload()
        for _ in range(count):
            is_slip = page is ann and shown(page) == 3
            press(page, "y" if shown(page) < 4 and not is_slip else "n")
    expect(lead.get_by_role("link", name="3 for you to read")).to_be_visible()
    lead.get_by_role("link", name="Decide 1 disagreement").click()
    lead.get_by_role("button", name="Include").click()
    expect(lead.get_by_text("Decided by")).to_be_visible()

    lead.goto(full_texts)
    lead.locator("[data-drop-pdfs] [type=file]").set_input_files(
        [
            as_file("10.1000_0.pdf", pdf("We enrolled 200 adults.", "Page two")),
            as_file("download.pdf", pdf(TITLES[1])),
            as_file("receipt.pdf", pdf("Thank you for your order")),
        ]
    )
    expect(lead.locator("#placed")).to_contain_text(re.compile("2 of 3 files.*receipt.pdf", re.S))

    ann.reload()
    ann.get_by_role("link", name="4 for you to read").click()
    picture = ann.get_by_role("img", name="Page 1")
    expect(picture).to_have_js_property("naturalWidth", 1700)
    expect(ann.locator(".pdf-page text").first).to_have_text("We enrolled 200 adults.")
    expect(ann.get_by_role("button", name="Include")).to_be_in_viewport()
    ann.locator(".pdf-page").first.click(position={"x": 200, "y": 200})
    press(ann, "y")
    press(ann, "1")
    assert shown(ann) == 2
    own_file = ann.locator("#full-text [type=file]")
    own_file.set_input_files(as_file("page.pdf", b"<script>alert(1)</script>"))
    expect(ann.locator("#full-text")).to_contain_text("This is no PDF")
    own_file.focus()
    own_file.set_input_files(as_file("back.pdf", pdf("Back pain")))
    expect(picture).to_be_visible()
    press(ann, "y")
    ann.get_by_role("button", name="Not retrieved").click()
    expect(ann.get_by_role("link", name="Next report")).to_be_visible()
    ann.keyboard.press("ArrowRight")
    expect(ann.get_by_role("heading", name="Nothing is left")).to_be_visible()

    go_to(lead, "Assess full texts")
    lead.wait_for_timeout(GLANCE_MS)
    for key in "y15":
        press(lead, key)
    lead.get_by_role("link", name="Decide 1 disagreement").click()
    expect(lead.get_by_role("link", name="Read the full text")).to_be_visible()
    lead.get_by_role("button", name="Wrong study design").click()
    expect(lead.get_by_text("Decided by")).to_be_visible()

    go_to(lead, "Overview")
    go_to(lead, "Open the diagram")
    with lead.expect_download() as started:
        lead.get_by_role("link", name="Download as SVG").click()
    for svg in (lead.locator("#diagram").inner_html(), started.value.path().read_text("utf-8")):
        assert re.findall(r">([^<>]+) \(n\D+(\d+)\)", svg) == [
            ("Records identified", "8"),
            ("embase.ris", "4"),
            ("scopus.csv", "4"),
            ("Duplicate records removed", "2"),
            ("Records screened", "6"),
            ("Records excluded", "2"),
            ("Reports sought for retrieval", "4"),
            ("Reports not retrieved", "1"),
            ("Reports assessed for eligibility", "3"),
            ("Reports excluded", "2"),
            ("Wrong population", "1"),
            ("Wrong study design", "1"),
            ("Reports included in review", "1"),
        ]

    lead.set_viewport_size(PHONE)
    for url in (lead.url, f"{screening}/report", full_texts, f"{full_texts}/0"):
        lead.goto(url, wait_until="networkidle")
        check(lead)
