"""The lead's words for and against inclusion, and where a text has them."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

from halver import typed_text
from halver.errors import UserError
from halver.learning.explanation import Pull
from halver.learning.features.tokens import SPACED_LETTER
from halver.store.projects import Question

MOST_WORDS = 200
_MARKED_CHARACTERS = 50_000

_IS_LETTER = regex.compile(SPACED_LETTER, regex.VERSION1).fullmatch
_GAP = r"[\s\p{Pd}]+"
_SIGNS = {" ": _GAP, "-": _GAP, "'": "['’]", "’": "['’]"}


def cleaned(typed: Sequence[str]) -> list[str]:
    """A list of words and phrases, as a question stores it."""
    words = [" ".join(typed_text.free_text(word, "A phrase", 100).split()) for word in typed]
    words = list(dict.fromkeys(word for word in words if word.strip("*- ")))
    if len(words) > MOST_WORDS:
        raise UserError(f"A list has at most {MOST_WORDS} words and phrases to highlight.")
    if inner := next((word for word in words if regex.search(r"\*[^ -]", word)), None):
        raise UserError(f"In “{inner}”, a * can stand only at the end of a word.")
    return words


def from_text(typed: str) -> list[str]:
    """People write one to a line, or put commas between them. That of 1,2-diol stays."""
    return cleaned(regex.split(r"[\n;，、；،]|(?<!\d),|,(?!\d)", typed))


def in_text(question: Question, text: str) -> list[Pull]:
    """In order. Where two start together the longer counts, so "not randomised" can be against."""
    if not question.classes.are_two:
        return []
    found = [
        Pull(match.start(), match.end(), strength)
        for words, strength in [(question.words_for, 1), (question.words_against, -1)]
        if words
        for match in _pattern(tuple(words)).finditer(text, endpos=_MARKED_CHARACTERS)
    ]
    return sorted(found, key=lambda pull: (pull.start, -pull.end))


@lru_cache(maxsize=64)
def _pattern(words: tuple[str, ...]) -> regex.Pattern[str]:
    """Whole words, except in scripts without spaces. An accent may be a character of its own."""
    forms = {unicodedata.normalize(form, word) for word in words for form in ("NFC", "NFD")}
    longest_first = sorted(forms, key=len, reverse=True)
    spaced = "|".join(_phrase(word) for word in longest_first if _IS_LETTER(word[0]))
    choices = [f"(?<!{SPACED_LETTER})(?:{spaced})"] if spaced else []
    choices += [_phrase(word) for word in longest_first if not _IS_LETTER(word[0])]
    return regex.compile("|".join(choices), regex.VERSION1 | regex.IGNORECASE)


def _phrase(word: str) -> str:
    """With its English plural. A * stands for any ending."""
    signs = _SIGNS | {"*": f"{SPACED_LETTER}*+"}
    parts = [signs.get(sign) or regex.escape(sign) for sign in regex.sub(_GAP, " ", word)]
    if word[-1] == "y":
        parts[-1] = "(?:ys?|ies)"
    elif word[-1].isascii() and word[-1].isalpha() and len(word) > 2:
        parts.append("(?:es)?" if word.endswith(("s", "x", "ch", "sh")) else "s?")
    return "".join(parts) + (f"(?!{SPACED_LETTER})" if _IS_LETTER(word[-1]) else "")
