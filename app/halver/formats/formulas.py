"""The reversible rule that keeps a spreadsheet from running a CSV cell as a formula."""

import re

# Spreadsheets skip white space before a sign, and some take full-width signs too. Counting
# apostrophes as part of the start gives "'=1" a second one, which makes the rule reversible.
_FORMULA_START = re.compile(r"['\s\x00]*[=+\-@＝＋－＠]|'*[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def defuse(text: str) -> str:
    return f"'{text}" if _needs_apostrophe(text) else text


def restore(text: str) -> str:
    """Undo `defuse`."""
    return text[1:] if text.startswith("'") and _needs_apostrophe(text[1:]) else text


def _needs_apostrophe(text: str) -> bool:
    return bool(_FORMULA_START.match(text)) and not _PLAIN_NUMBER.fullmatch(text)
