"""Shows a document's text, or the part of it that matters."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from halver.formats.references.fields import Reference
from halver.learning.explanation import Pull

_LONGEST_TITLE = 300


def title_and_body(text: str) -> tuple[str, str]:
    """A short first line that stands apart is set as a title."""
    title, _, body = text.partition("\n\n")
    if body and len(title) <= _LONGEST_TITLE and "\n" not in title:
        return title, body
    return "", text


def title_and_abstract(text: str, reference: Reference) -> tuple[str, str]:
    """A reference's title may be long, or be all the text that it has."""
    first, _, rest = text.partition("\n\n")
    if not reference.title or (
        reference.abstract and not rest and len(text) > len(reference.title)
    ):
        return "", text
    return (first, rest) if len(first) <= len(reference.title) else title_and_body(text)


def excerpt(text: str, length: int, words: Sequence[str] = ()) -> str:
    """One line of about this length, placed so that it holds the first of the words."""
    match = _pattern(words).search(text) if words else None
    start = match.start() - length // 3 if match and match.end() > length else 0
    end = start + length
    if start > 0:
        start += _to_a_space(text[start - 1 : start + length // 4])
    if end < len(text):
        end -= _to_a_space(text[end - length // 4 : end + 1][::-1])
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


def _to_a_space(text: str) -> int:
    """Zero where there is none, as in a script without spaces."""
    return next((index for index, character in enumerate(text) if character.isspace()), 0)


def highlight(text: str, words: Sequence[str]) -> Markup:
    matches = _pattern(words).finditer(text) if words else []
    return _marked(text, ((match.start(), match.end(), "found") for match in matches))


def with_pulls(text: str, pulls: Sequence[Pull], offset: int) -> Markup:
    """`text` is the part of a document that starts at `offset`."""
    inside = (pull for pull in pulls if offset <= pull.start and pull.end <= offset + len(text))
    return _marked(
        text,
        ((p.start - offset, p.end - offset, "yes" if p.strength > 0 else "no") for p in inside),
    )


def _marked(text: str, spans: Iterable[tuple[int, int, str]]) -> Markup:
    parts, done = [], 0
    for start, end, style in spans:
        if start >= done:
            parts += [
                text[done:start],
                Markup('<mark class="{}">{}</mark>').format(style, text[start:end]),
            ]
            done = end
    return Markup().join([*parts, text[done:]])


def _pattern(words: Sequence[str]) -> re.Pattern[str]:
    choices = "|".join(r"\b" * word.isascii() + re.escape(word) for word in words)
    return re.compile(choices, re.IGNORECASE)
