import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from sqlalchemy import select

from halver.accounts import credentials, password_checks, users
from halver.store.people import Credential, CredentialKind
from tests.support.processes import eventually

PASSWORD = "long enough"


def is_in(client):
    return client.get("/account").status_code == 200


def sign_in(web, password, **fields):
    client = web.stranger()
    return client, client.post("/sign-in", data={"name": "lead", "password": password, **fields})


def test_a_link_works_once_and_a_newer_one_cancels_it(web):
    older, link = web.link(), web.link()
    for url, works in [(older, False), (link, True), (link, False)]:
        client = web.stranger()
        client.get(url)
        assert is_in(client) == works


def test_an_expired_link_is_refused(web, monkeypatch):
    monkeypatch.setitem(credentials.LIFETIMES, CredentialKind.LINK, timedelta(0))
    assert web.stranger().get(web.link()).status_code == 401


def test_a_password_signs_in_and_ends_other_sessions(web):
    other, mine = web.browser(), web.browser()
    assert sign_in(web, "")[1].status_code == 401
    assert mine.post("/account/password", data={"new": "short"}).status_code == 422
    mine.post("/account/password", data={"new": PASSWORD})
    assert (is_in(mine), is_in(other)) == (True, False)
    assert not is_in(sign_in(web, "wrong")[0])
    client, reply = sign_in(web, PASSWORD, wanted="//elsewhere.example")
    assert is_in(client)
    assert reply.headers["location"] == "/"
    assert "httponly" in reply.headers["set-cookie"].lower()


def test_a_shared_link_keeps_its_filters_through_signing_in(web):
    web.browser().post("/account/password", data={"new": PASSWORD})
    link = "/questions/1/documents?q=oil+%26+gas&where=year%3E2020"
    asked = web.stranger().get(link).headers["location"]
    [wanted] = parse_qs(urlsplit(asked).query)["next"]
    assert sign_in(web, PASSWORD, wanted=wanted)[1].headers["location"] == link


def test_changing_a_password_needs_the_old_one_or_a_fresh_link(web):
    client = web.browser()
    client.post("/account/password", data={"new": PASSWORD})
    assert client.post("/account/password", data={"new": "another one"}).status_code == 422
    assert (
        client.post("/account/password", data={"new": "another one", "old": PASSWORD}).status_code
        == 303
    )
    assert web.browser().post("/account/password", data={"new": "a third one"}).status_code == 303


def test_signing_out_ends_the_session_on_the_server(web):
    client, thief = web.browser(), web.stranger()
    thief.cookies.update(client.cookies)
    assert is_in(thief)
    client.post("/account/sign-out")
    assert not is_in(thief)


def test_only_a_live_token_opens_the_api_and_only_its_hash_is_stored(study, web):
    study.add_texts(["some text"])
    token = study.secret()

    def status(secret):
        headers = {"Authorization": f"Bearer {secret}"}
        return web.stranger().get("/api/v1/projects/news", headers=headers).status_code

    browser = web.browser()
    assert [status(token), status("wrong"), status(study.secret(kind=CredentialKind.SESSION))] == [
        200,
        401,
        401,
    ]
    assert browser.get("/api/v1/projects/news").status_code == 401
    with study.database.read() as session:
        assert token not in session.scalars(select(Credential.secret_hash)).all()
    browser.post(f"/account/revoke/{credentials.digest(token)}")
    assert status(token) == 401


def test_a_new_password_works_at_once_after_too_many_wrong_ones(web):
    for _ in range(password_checks.TRIES_PER_NAME):
        sign_in(web, "forgotten")
    assert sign_in(web, "forgotten")[1].status_code == 429
    web.browser().post("/account/password", data={"new": PASSWORD})
    assert is_in(sign_in(web, PASSWORD)[0])


@pytest.mark.backend("sqlite")
def test_sign_ins_take_turns_and_leave_the_threads_to_others(web, monkeypatch):
    hashing, go_on = [], threading.Event()

    def slowly(user, password):
        hashing.append(password)
        return not go_on.wait(60)

    def try_name(number):
        return web.stranger().post("/sign-in", data={"name": number, "password": "x"}).status_code

    monkeypatch.setattr(users, "password_matches", slowly)
    working = web.browser()
    with ThreadPoolExecutor(50) as senders:  # the server has 40 threads
        replies = senders.map(try_name, range(50))
        try:
            eventually(lambda: web.requests_under_way() == 50 and hashing)
            assert is_in(working)
            assert len(hashing) == 1
        finally:
            go_on.set()
        assert set(replies) == {401}
