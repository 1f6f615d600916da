"""Checks what people type before it is stored."""

import unicodedata

from halver.errors import UserError
from halver.formats.table import storable


def is_storable(text: str) -> bool:
    return storable(text) == text


def free_text(text: str, what: str, limit: int) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > limit:
        raise UserError(f"{what} can be at most {limit:,} characters long.")
    if not is_storable(text):
        raise UserError(f"{what} holds a character that is not text.")
    return text


def name(text: str, what: str) -> str:
    """One short line that can stand in a web address."""
    text = free_text(text, what, 100)
    if not text.strip("."):
        raise UserError(f"{what} is missing.")
    if "/" in text or any(unicodedata.category(character) == "Cc" for character in text):
        raise UserError(f"{what} cannot hold a slash or a line break.")
    return text
