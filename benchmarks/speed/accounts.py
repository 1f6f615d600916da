"""Accounts and tokens, made on the pages. The commands would take seconds for each."""

import re
import secrets
from contextlib import closing

import httpx

from benchmarks.speed.service import http_client


def found_in(text: str, pattern: str) -> str:
    if not (match := re.search(pattern, text)):
        raise RuntimeError(f"The server's output has nothing like {pattern!r}.")
    return match[1]


def new_token(signed_in: httpx.Client) -> str:
    page = signed_in.post("/account/tokens", headers=csrf(signed_in))
    return found_in(page.text, r'class="secret">([^<]+)<')


def invite_annotators(lead: httpx.Client, port: int, question_path: str, count: int) -> list[str]:
    """Each joins by an invitation of their own. Gives their tokens."""
    tokens, headers = [], csrf(lead)
    for number in range(count):
        page = lead.post(f"{question_path}/team/invitations", headers=headers)
        account = {"name": f"annotator-{number}", "password": secrets.token_hex(8)}
        with closing(http_client(port)) as guest:
            guest.post(found_in(page.text, r"(/join/\w+)"), data=account)
            tokens.append(new_token(guest))
    return tokens


def csrf(signed_in: httpx.Client) -> dict[str, str]:
    page = signed_in.get("/account")
    return {"X-CSRF-Token": found_in(page.text, r'"X-CSRF-Token": "([^"]+)"')}
