import re
from datetime import timedelta

import pytest

from halver.accounts import credentials, invitations, password_checks
from halver.store.projects import Role

ACCOUNT = {"name": "Newcomer", "password": "long enough"}


@pytest.fixture
def team(study):
    return f"/questions/{study.add_texts(['some text']).question.id}/team"


def invite(client, team, role="annotator", **fields):
    page = client.post(f"{team}/invitations", data={"role": role, **fields}).text
    return re.search(r"/join/\w+", page)[0]


def test_an_invitation_survives_being_opened_and_works_once(web, team):
    lead, newcomer = web.browser(), web.stranger()
    link = invite(lead, team)
    assert newcomer.get(link).status_code == 200
    lead.post(f"{link}/as-me")
    assert newcomer.post(link, data=ACCOUNT | {"name": "lead"}).status_code == 422
    assert "some text" in newcomer.post(link, data=ACCOUNT, follow_redirects=True).text
    assert newcomer.get(team).status_code == 403
    assert web.stranger().post(link, data=ACCOUNT | {"name": "Another"}).status_code == 404


def test_an_invitation_can_be_withdrawn_and_expires(web, team, monkeypatch):
    lead = web.browser()
    withdrawn = invite(lead, team)
    lead.post(f"{team}/invitations/{credentials.digest(withdrawn.split('/')[-1])}/withdraw")
    monkeypatch.setattr(invitations, "VALID_FOR", timedelta(0))
    for link in (withdrawn, invite(lead, team)):
        assert web.stranger().post(link, data=ACCOUNT).status_code == 404


def test_a_removed_lead_cannot_return_by_their_own_link(study, web, team):
    former = study.add_user("Former", Role.LEAD)
    client = web.browser(former)
    link = invite(client, team, "lead")
    assert client.post(f"{team}/members/{former.id}/remove").status_code == 422
    web.browser().post(f"{team}/members/{former.id}/remove")
    assert [client.get(team).status_code, client.post(f"{link}/as-me").status_code] == [404, 404]


def test_guessing_is_cut_off_and_an_admins_link_still_lets_the_owner_in(study, web, team):
    web.stranger().post(invite(web.browser(), team), data=ACCOUNT)
    guesser, wrong = web.stranger(), ACCOUNT | {"password": "wrong"}
    tries = [
        guesser.post("/sign-in", data=wrong).status_code
        for _ in range(password_checks.TRIES_PER_NAME)
    ]
    assert set(tries) == {401}
    assert guesser.post("/sign-in", data=ACCOUNT).status_code == 429

    admin = web.browser()
    reset = re.search(r'hx-post="(/people/\d+)/link"', admin.get("/people").text)[1]
    owner = web.stranger()
    sent = re.search(r"/sign-in/[\w/]+", admin.post(f"{reset}/link").text)[0]
    web.stranger().get(sent, follow_redirects=True)  # a chat program's preview
    owner.get(re.search(r'action="(.+?)"', owner.get(sent).text)[1])
    assert owner.get("/account").status_code == 200
    assert "Locked" not in admin.get("/people").text
    assert "Locked" in admin.post(f"{reset}/lock-out").text
    assert owner.get("/account").status_code == 303
    assert "Locked" not in admin.post(f"{reset}/link").text


def test_locking_a_lead_out_withdraws_their_invitations(study, web, team):
    lead = study.add_user("Former", Role.LEAD)
    link = invite(web.browser(lead), team, "lead")
    web.browser().post(f"/people/{lead.id}/lock-out")
    assert web.stranger().post(link, data=ACCOUNT).status_code == 404


@pytest.mark.parametrize("role", [Role.ANNOTATOR, Role.LEAD])
def test_a_removed_member_cannot_return_by_a_second_invitation(study, web, team, role):
    member, lead = study.add_user("Former", role), web.browser()
    client, accepted = web.browser(member), invite(lead, team)
    unopened = invite(lead, team, meant_for="former")
    for_another = invite(lead, team, meant_for="Someone")
    assert client.post(f"{accepted}/as-me").status_code == 303
    assert (client.get(team).status_code == 200) == (role is Role.LEAD)
    lead.post(f"{team}/members/{member.id}/remove")
    assert [client.post(f"{link}/as-me").status_code for link in (accepted, unopened)] == [404, 404]
    assert web.stranger().get(for_another).status_code == 200


def test_only_the_browser_that_joined_can_join_again(web, team):
    link, newcomer, other = invite(web.browser(), team), web.stranger(), web.stranger()
    for client in (newcomer, other):
        client.get(link)
    before = dict(newcomer.cookies)
    newcomer.post(link, data=ACCOUNT)
    newcomer.cookies = before  # as if the reply was lost
    assert "some text" in newcomer.post(link, data=ACCOUNT, follow_redirects=True).text
    assert [other.post(link, data=ACCOUNT).status_code, other.get(link).status_code] == [404, 404]

    csrf = re.search(r'"X-CSRF-Token": "(\w+)"', newcomer.get("/account").text)[1]
    newcomer.post("/account/sign-out", headers={"X-CSRF-Token": csrf})
    assert newcomer.get(link).status_code == 404
