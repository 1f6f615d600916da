"""LaTeX's spellings in a BibTeX value, as plain letters.

Only the commands go to pylatexenc. Databases leave `%`, `$`, `&` and `~` bare in an abstract,
and read as LaTeX, all that follows "5%" would be a comment.
"""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

_LETTER = r"(?:\\[ij](?![a-z]) ?|[A-Za-z])"
# Every branch of these patterns starts with a plain character, so that `re` can skip to the next.
_PIECE = re.compile(
    rf"""\\(?P<accent>[`'^"~=.](?:\{{{_LETTER}\}}|{_LETTER})"""
    rf"|[cuvHkrdb](?:\{{{_LETTER}\}}| {_LETTER}))"
    r"|\\(?P<escaped>[%&$#_{} ,;])"
    r"|\\(?P<word>[A-Za-z]+)(?P<after> ?(?=[a-z])|\{\}|(?=(?P<argument>\{)))?"
    r"|\{|\}|\\[-/]"
)
# Not "$5 to $9".
_MATH = re.compile(
    r"\$(?<!\\\$)(?=[^$]{0,200}[\\^_<>=]|[A-Za-z]\w?\$)([^$]{0,200}[^\s\\$])\$(?!\d)"
)
_FRACTION = re.compile(r"\\[dt]?frac ?\{([^{}]{0,200})\} ?\{([^{}]{0,200})\}")
_TIE = re.compile(r"~(?:(?<=[^\W\d]\.~)|(?<=[^\W\d]~)(?=\w))")
_FONT = re.compile(r"it|bf|em|rm|sc|sl|tt|sf|relax")
_PUNCTUATION = {"---": "—", "--": "–", "``": "“", "''": "”"}
_MORE_SYMBOLS = {"textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "textbar": "|"}


def plain_text(value: str) -> str:
    text = _PIECE.sub(_plain_piece, _FRACTION.sub(_fraction, _MATH.sub(r"\1", value)))
    for written, meant in _PUNCTUATION.items():
        text = text.replace(written, meant)
    return unicodedata.normalize("NFC", _TIE.sub(" ", text))


def _fraction(found: re.Match[str]) -> str:
    return "/".join(f"({part})" if re.search("[ +-]", part) else part for part in found.groups())


def _plain_piece(found: re.Match[str]) -> str:
    if found["accent"]:
        return _converted(found[0])
    if found["escaped"]:
        return " " if found["escaped"] in ",;" else found["escaped"]
    if not (word := found["word"]) or _FONT.fullmatch(word):
        return ""
    if symbol := _MORE_SYMBOLS.get(word) or _converted(f"\\{word}{{}}"):
        # The space only ends the command where a letter such as ø stands inside a word.
        return symbol + " " * (found["after"] == " " and len(word) > 2)
    # `\emph{…}` leaves its argument. Anything else may be no command at all, as in a path.
    return "" if found["argument"] else found[0]


@lru_cache(maxsize=4096)
def _converted(command: str) -> str:
    try:
        text = str(LatexNodes2Text().latex_to_text(command)).strip()
    except (IndexError, KeyError, TypeError, AttributeError):  # it wanted more arguments
        return ""
    return "" if "%s" in text else text.removesuffix("()")  # places for arguments, left empty
