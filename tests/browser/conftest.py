import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.needs import missing

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None) or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(chromium):
    """A fresh browser. A script error, a CSP violation or a foreign request fails the test."""
    contexts, faults = [], []

    def note_console(message):
        is_from_htmx = "htmx" in message.location["url"] and "selector" in message.text
        if is_from_htmx or "Content Security Policy" in message.text or "oobError" in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith(
            ("http://127.0.0.1:", "https://localhost:", "data:", "about:")
        ):
            faults.append(request.url)

    def open_page(url, **options):
        contexts.append(context := chromium.new_context(**options))
        context.set_default_timeout(30_000)
        context.on("console", note_console)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", note_request)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:  # closing a page in the middle of a redirect can hang
            with suppress(Error):
                page.goto("about:blank")
        context.close()
    assert not faults


@pytest.fixture
def open_label_page(study, web, open_page):
    def open_label_page(texts=None, **options):
        if texts:
            study.add_texts(texts)
        page = open_page(web.link(), **options)
        page.goto(f"{web.url}/questions/{study.question.id}/label")
        return page

    return open_label_page
