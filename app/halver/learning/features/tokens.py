"""Cuts text in any script into words."""

import unicodedata

import regex

Span = tuple[int, int]

_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_LETTER = r"[\p{L}\p{M}\p{N}]"
SPACED_LETTER = f"[{_LETTER}--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"(?P<unspaced>[{_UNSPACED}&&{_LETTER}]+)"
    rf"|(?P<word>{SPACED_LETTER}+(?:(?:\+\+|#)(?!{_LETTER}))?"  # C++ and C# stay whole
    r"|\p{Extended_Pictographic})",
    regex.VERSION1,
)
# The pattern is slow, so text is first cut at the ASCII signs that can be part of no token.
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "+#")
_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_FIRST_UNSPACED = "\u0e00"  # Thai


def pieces(text: str) -> list[tuple[str, str]]:
    """The text in one case, as pairs of which one half is empty: (run without spaces, word)."""
    return list(_TOKEN.findall(_folded(text)))


def tokens(text: str) -> list[str]:
    """Words and emoji. Where words are not set apart by spaces, characters and their pairs."""
    spaced = _folded(text).encode(errors="replace").translate(_TO_SPACES).decode()
    if spaced.isascii() and "+" not in spaced and "#" not in spaced:
        return spaced.split()
    found = []
    for part in spaced.split():
        if part.isalnum() and (part.isascii() or max(part) < _FIRST_UNSPACED):
            found.append(part)
            continue
        for run, word in _TOKEN.findall(part):
            if word:
                found.append(word)
            else:
                found += run
                found += [run[start : start + 2] for start in range(len(run) - 1)]
    return found


def placed_tokens(text: str) -> list[tuple[str, list[Span]]]:
    """The same tokens, each with its place in the text: a word, or one or two characters."""
    found = []
    for match in _TOKEN.finditer(text):
        if match["word"]:
            found += [(token, [match.span()]) for token in tokens(match["word"])]
        else:
            for width in (1, 2):
                for start in range(match.start(), match.end() - width + 1):
                    spans = [(place, place + 1) for place in range(start, start + width)]
                    found += [(token, spans) for token in tokens(text[start : start + width])[-1:]]
    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
