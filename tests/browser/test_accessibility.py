# ruff: noqa: F811
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from halver.store.projects import Role
from tests.support.audits import answer_sample, start, trained  # noqa: F401
from tests.support.corpus import stories, write_texts

pytestmark = pytest.mark.backend("sqlite")

PHONE = {"width": 360, "height": 640}
_GRAVE_FAULTS = """async (rules) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...rules });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""


def check(page):
    """No serious fault in either theme, and nothing wider than a phone."""
    page.evaluate(Axe().axe_script)
    for theme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
        page.emulate_media(color_scheme=theme)
        assert page.evaluate(_GRAVE_FAULTS, rules) == [], (page.url, theme)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url


def visit(page, url):
    assert page.goto(url).ok
    expect(page.locator("[hx-trigger=load]")).to_have_count(0)
    check(page)


def test_the_pages_before_a_project(web, open_page, tmp_path):
    check(open_page(f"{web.url}/sign-in", viewport=PHONE))
    page = open_page(web.link(), viewport=PHONE)
    check(page)
    page.locator("[type=file]").set_input_files(write_texts(tmp_path / "news.csv", stories(5)))
    expect(page.get_by_role("button", name="Start labelling")).to_be_visible()
    check(page)
    visit(page, f"{web.url}/account")


def test_the_pages_of_an_audited_question(trained, web, open_page):
    start(trained)
    answer_sample(trained)
    trained.answer(0, "0" if trained.labels()[0] == "1" else "1", trained.add_user("Bo", Role.LEAD))
    trained.configure(guidelines=f"# Oil\n\n    {'an indented line ' * 10}")
    page = open_page(web.link(), viewport=PHONE)
    here = f"{web.url}/questions/{trained.question.id}"
    for path in ["/audits", "/audits/1", "/grade", "/export"]:
        visit(page, here + path)
    for path in [
        "",
        "/report",
        "/threshold",
        "/data",
        "/team",
        "/disputes",
        "/settings",
        "/themes",
        "/label",
    ]:
        visit(page, here + path)
    page.keyboard.press("g")
    page.keyboard.press("w")
    expect(page.locator(".text mark").first).to_be_visible()
    check(page)


def test_a_long_list_of_classes_is_folded_and_leaves_the_document_in_view(study, web, open_page):
    names = [f"a_class_whose_name_is_wider_than_any_phone_{letter}" for letter in "abcdefghijklmn"]
    study.add_texts(stories(2)).configure(classes=names)
    page = open_page(web.link(), viewport=PHONE)
    here = f"{web.url}/questions/{study.question.id}"
    visit(page, f"{here}/label")

    page.goto(f"{here}/documents/0")
    expect(page.get_by_role("button")).to_have_count(0)
    page.get_by_text("Choose a class").click()
    page.get_by_role("article").click(trial=True)  # fails if something covers it
    page.get_by_role("button", name=names[-1]).click()
    expect(page.get_by_role("button", name=names[-1], pressed=True)).to_be_visible()
    assert study.labels() == [names[-1], ""]

    visit(page, f"{here}/documents")
    page.locator("#row-0 .opens").click()
    expect(page.get_by_role("button", name="Close")).to_be_visible()
    check(page)
