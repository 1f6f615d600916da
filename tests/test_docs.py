import re
from pathlib import Path

import pytest
import typer

from halver.cli.main import app
from halver.formats.writers import WRITERS
from halver.learning.strategies import STRATEGIES
from halver.settings import Settings
from halver.web.app import create_app

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def commands(command, words):
    if not hasattr(command, "commands"):
        return [(words, command)]
    return [
        found
        for name, each in command.commands.items()
        for found in commands(each, f"{words} {name}")
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def call(method, path):
    return method.upper(), re.sub(r"\{.*?\}", "{}", path)


def test_every_command_option_setting_and_export_format_is_on_the_commands_page():
    wanted = [f"HALVER_{name.upper()}" for name in Settings.model_fields]
    wanted += [f"`{name}`" for name in WRITERS]
    for words, command in commands(typer.main.get_command(app), "halver"):
        wanted.append(words)
        if words != "halver simulate":  # it has a page of its own
            wanted += [min(each.opts, key=len) for each in command.params if each.opts[0][0] == "-"]
    page = text_of("reference/commands.md")
    assert [name for name in wanted if not re.search(rf"(?<![\w-]){name}(?![\w-])", page)] == []


def test_every_strategy_has_a_row():
    assert [
        name for name in STRATEGIES if f"| `{name}` |" not in text_of("methods/selection.md")
    ] == []


@pytest.mark.backend("sqlite")
def test_the_api_page_lists_every_call_and_no_other(workspace):
    listed = set()
    for section in text_of("reference/api.md").split("\n## "):
        under = re.match(r"(?:Under `(.*?)`)?", section)[1] or ""
        for method, path in re.findall(r"`(GET|POST|PUT|PATCH|DELETE) ?([^`?]*)", section):
            listed.add(call(method, under + path))
    paths = create_app(workspace, "http://localhost").openapi()["paths"]
    assert listed == {
        call(method, path.removeprefix("/api/v1")) for path in paths for method in paths[path]
    }


def test_the_architecture_page_names_real_files_and_functions():
    page = text_of("architecture.md")
    found = {
        path: [each / path for each in (ROOT, ROOT / "app/halver") if (each / path).exists()]
        for path in re.findall(r"`([\w/]+\.(?:py|js|html))`", page)
    }
    assert found and [path for path in found if not found[path]] == []
    for name, path in re.findall(r"`(\w+)` in `([\w/]+\.py)`", page):
        assert re.search(rf"def {name}\(|\n{name}\b", text_of(found[path][0])), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
