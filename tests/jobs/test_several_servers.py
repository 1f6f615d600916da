import re
from collections import Counter

import httpx
import pytest

from halver.accounts.password_checks import TRIES_PER_NAME
from tests.support.annotators import QUESTION, Annotators, label
from tests.support.corpus import stories
from tests.support.processes import eventually

pytestmark = pytest.mark.backend("postgres")


@pytest.fixture
def servers(halver):
    """Two that start at the same moment, as if behind one proxy."""
    halver.environment["HALVER_PUBLIC_URL"] = "http://localhost"
    both = [halver.start_server(jobs=False) for _ in range(2)]
    for server in both:
        eventually(server.is_healthy)
    return both


def test_on_an_empty_database_they_share_one_link_one_session_and_one_limit_on_guesses(servers):
    first, second = (server.url for server in servers)
    [link] = [server.link for server in servers if server.link]
    with httpx.Client(trust_env=False, timeout=120) as browser:
        assert browser.get(link.replace("http://localhost", first)).status_code == 303
        csrf = re.search(r'"X-CSRF-Token": "(\w+)"', browser.get(f"{second}/").text)[1]
        assert browser.post(f"{first}/account/sign-out", data={"csrf": csrf}).status_code == 303
        assert browser.get(f"{second}/").headers["Location"] == "/sign-in"

        guess = {"name": "admin", "password": "wrong"}
        replies = [
            browser.post(f"{servers[n % 2].url}/sign-in", data=guess).status_code
            for n in range(TRIES_PER_NAME + 2)
        ]
    assert replies == [401] * TRIES_PER_NAME + [429] * 2


def test_alternating_requests_get_fresh_picks_once_each_and_survive_a_killed_server(study, servers):
    study.add_texts(stories(2000))
    token = study.secret()
    with servers[0].api(token) as first, servers[1].api(token) as second:
        for halver_id in "01":
            label(first, halver_id).raise_for_status()
        for count, (one, other) in enumerate([(first, second), (second, first)] * 6, start=2):
            picked = one.post(f"{QUESTION}/next").json()
            assert picked["labels_used"] == count
            assert other.post(f"{QUESTION}/next").json() == picked
            label(other if count % 3 else one, picked["id"]).raise_for_status()

    with Annotators(study, servers, count=4) as team:
        team.wait_for_answers(40)
        servers[0].kill()
        team.wait_for_answers(10)
    assert (team.refusals, team.lost(study)) == ([], [])
    assert min(team.beyond_their_answers) == count + 1  # the lead's, so no pick was stale
    assert set(Counter(halver_id for halver_id, _ in team.handed_out).values()) == {1}
