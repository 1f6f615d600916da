"""A second click makes the browser drop the reply to the first, which has used the link up."""

import time

import pytest
from playwright.sync_api import expect

from halver.accounts import invitations
from halver.store.projects import Role
from halver.web.pages.accounts import join, sign_in

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def replies(monkeypatch):
    """Each reply that signs someone in. They are slow, as on a poor connection."""
    sent, enter = [], sign_in.enter

    def slowly(*arguments):
        sent.append(enter(*arguments))
        time.sleep(1.5)
        return sent[-1]

    for module in (join, sign_in):
        monkeypatch.setattr(module, "enter", slowly)
    return sent


def click_twice(control):
    control.evaluate("control => { control.click(); setTimeout(() => control.click(), 1000); }")


def test_a_double_click_on_join_signs_in(study, web, open_page, replies):
    project = study.add_texts(["some text"]).project
    with study.database.write() as session:
        secret = invitations.invite(session, project, study.lead, Role.ANNOTATOR, "Ann")
    page = open_page(f"{web.url}/join/{secret}")
    page.get_by_label("Choose a password").fill("long enough")
    click_twice(page.get_by_role("button", name="Join"))
    expect(page.get_by_text("some text")).to_be_visible()
    assert len(replies) == 2
    expect(open_page(f"{web.url}/join/{secret}").get_by_text("was used")).to_be_visible()


@pytest.mark.parametrize("is_sent", [True, False])
def test_a_double_click_on_a_sign_in_link_signs_in(web, open_page, replies, is_sent):
    link = web.link()
    page = open_page(f"{link}/ask" if is_sent else f"{web.url}/sign-in")
    if is_sent:
        click_twice(page.get_by_role("button", name="Sign in"))
    else:
        page.locator(".brand").evaluate("(anchor, link) => { anchor.href = link; }", link)
        click_twice(page.locator(".brand"))
    expect(page.get_by_role("link", name="Account of Lead")).to_be_visible()
    assert len(replies) == 2
    expect(open_page(link).get_by_role("alert").filter(has_text="been used")).to_be_visible()
