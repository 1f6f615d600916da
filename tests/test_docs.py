import re
from pathlib import Path

import pytest
import typer

from halver.cli.main import app
from halver.learning.strategies import STRATEGIES
from halver.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands(command, words):
    if not hasattr(command, "commands"):
        return [(words, command)]
    return [
        found
        for name, each in command.commands.items()
        for found in commands(each, f"{words} {name}")
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_command_option_setting_and_strategy_is_documented():
    wanted = [f"HALVER_{name.upper()}" for name in Settings.model_fields]
    wanted += [f"`{name}`" for name in STRATEGIES]
    for words, command in commands(typer.main.get_command(app), "halver"):
        wanted += [
            words,
            *(min(option.opts, key=len) for option in command.params if option.opts[0][0] == "-"),
        ]
    assert [name for name in wanted if name not in MANUAL] == []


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
