"""A form carries a digest of what it showed, so that an old page never overwrites newer work."""

import hashlib
import json
from typing import Annotated

from fastapi import Form

from halver.errors import ConflictError

Seen = Annotated[str, Form(alias="seen")]


def digest(shown: object) -> str:
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def refuse_if_changed(seen: str, present: object) -> None:
    if seen and seen != digest(present):
        raise ConflictError(
            "Nothing was saved, because these settings have changed since this page was opened. "
            "Copy what you typed, and reload the page."
        )
