"""The lead's words for and against inclusion, and where a text has them."""

from collections.abc import Sequence

from halver import typed_text
from halver.errors import UserError

MOST_WORDS = 200


def cleaned(typed: Sequence[str]) -> list[str]:
    """A list of words and phrases, as a question stores it."""
    words = [
        " ".join(typed_text.free_text(each, "A word or phrase", 100).split()) for each in typed
    ]
    words = list(dict.fromkeys(word for word in words if word.strip("* ")))
    if len(words) > MOST_WORDS:
        raise UserError(f"A list has at most {MOST_WORDS} words and phrases to highlight.")
    return words
