"""What a search asks for: words, `OR`, `-word` and "phrases". Nothing in it is ever an error."""

import re
import unicodedata
from typing import NamedTuple

from halver.learning.features.tokens import pieces

_ACCENTS = re.compile("[\u0300-\u036f]")
_QUOTES = '"“”„«»'
_PART = re.compile(rf"([-−]?)(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))")
_SPACED_LETTER = r"[^\W_\u0e00-\U0010ffff]"  # scripts from Thai on may do without spaces
_BETWEEN_WORDS = r"(?:[^\w\0]|_)"
SHORTEST_PREFIX = 3


class Clause(NamedTuple):
    text: str
    is_phrase: bool
    is_excluded: bool

    def patterns(self) -> list[re.Pattern[str]]:
        """A `folded` text matches if it holds them all. None reaches across a NUL."""
        words = []
        for run, word in pieces(without_accents(self.text)):
            # Looking back only after the word lets the search jump from one to the next.
            start = rf"(?<!{_SPACED_LETTER}{re.escape(word)})" if word[:1].isalnum() else ""
            is_whole = start and (self.is_phrase or len(word) < SHORTEST_PREFIX)
            words.append(re.escape(run or word) + start + rf"(?!{_SPACED_LETTER})" * bool(is_whole))
        whole = [f"{_BETWEEN_WORDS}*".join(words)] if self.is_phrase else words
        return [re.compile(each) for each in whole]


def parsed(query: str) -> list[list[Clause]]:
    """A document must meet one clause of each list, so `a b OR c` is a, and b or c."""
    groups: list[list[Clause]] = []
    parts = _PART.findall(query.replace("(", " ").replace(")", " "))
    signs: set[str] = set()
    for minus, phrase, word in parts:
        if word in ("OR", "AND", "NOT") and not minus and len(parts) > 1:
            signs.add(word)
        elif pieces(without_accents(phrase or word)):
            clause = Clause(phrase or word, bool(phrase), bool(minus) or "NOT" in signs)
            if "OR" not in signs or not groups:
                groups.append([])
            groups[-1].append(clause)
            signs.clear()
    return groups


def wanted_words(query: str) -> list[str]:
    """To mark and to rank by."""
    wanted = (clause for group in parsed(query) for clause in group if not clause.is_excluded)
    found = (run or word for clause in wanted for run, word in pieces(clause.text))
    return list(dict.fromkeys(found))


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", without_accents(text)).casefold()


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
