"""Works the labelling screen as a person does."""

from playwright.sync_api import expect

GLANCE_MS = 300


def shown_id(page):
    return page.locator("#document-id").inner_text()


def press(page, key):
    """Read the document, press the key, and wait for the screen to change."""
    page.wait_for_timeout(GLANCE_MS)
    before = page.locator("#document").element_handle()
    page.keyboard.press(key)
    page.wait_for_function("element => !element.isConnected", arg=before)


def expect_count(page, count):
    expect(page.locator("#count strong")).to_have_text(str(count))


def given(study, key="label"):
    return {row["id"]: row[key] for row in study.export(everything=False) if row[key]}
