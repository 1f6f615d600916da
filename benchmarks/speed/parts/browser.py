"""From a key press to the next document's text on the screen, in headless Chromium.

The page times it itself, from the key event's own stamp to the end of the frame with the new text.
"""

import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.turns import spread

_LIMIT_MS = 100  # the usual bound for a response to feel instant
_STOPWATCH = Path(__file__).with_name("stopwatch.js")
_KEYS = {"1": "y", "0": "n"}


def run(bench: Bench) -> None:
    project, scale = bench.tweets(bench.scale.medium), bench.scale
    labels, signed_in = len(project.labelled), project.server.pages
    origin = str(signed_in.base_url)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=bench.programs.chromium)
        page = chromium.new_page()
        for name, value in signed_in.cookies.items():
            page.context.add_cookies([{"name": name, "value": value, "url": origin}])
        page.goto(f"{origin}{project.page_path()}/label", timeout=600_000)
        waits = [_turn(page, project, scale.reading_seconds) for _ in range(scale.short_turns)]
        project.answer(_shown_row(page))  # so that no document stays reserved
        chromium.close()
    bench.report.table(f"In Chromium, {len(project.dataset):,} documents, after {labels:,} labels")
    bench.report.check(
        "From key press to painted text",
        spread(waits),
        target=f"p95 ≤ {_LIMIT_MS} ms",
        holds=bool(np.percentile(waits, 95) <= _LIMIT_MS),
    )


def _turn(page: Page, project: Project, reading_seconds: float) -> float:
    row = _shown_row(page)
    page.evaluate(_STOPWATCH.read_text())
    time.sleep(reading_seconds)
    page.keyboard.press(_KEYS[project.dataset.answers[row]])
    milliseconds = float(page.evaluate("() => window.painted"))
    project.labelled.add(row)
    return milliseconds


def _shown_row(page: Page) -> int:
    return int(page.locator("#document-id").inner_text())
