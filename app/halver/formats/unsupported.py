"""Formats that Halver does not read, but which would pass for CSV or plain text."""

import re

from halver.errors import UserError
from halver.formats.encodings import SAVE_AS_CSV
from halver.formats.source import Source

_AS_RIS = "export the references as RIS from your reference manager and upload that"

_TEXT_FORMATS = [
    (r"\s*+%0 \w", "an EndNote tagged file", _AS_RIS),
    (r"\s*+RT \w[\w ,]*+[\r\n]++(?!RT)[A-Z][A-Z\d] ", "a RefWorks tagged file", _AS_RIS),
    (r"(\s*+%.*\n)*+\s*+@\w+\{[^\s,]*,\s*+\w+\s*+=", "a BibTeX file", _AS_RIS),
    (r"(?i)\s*+<(\?xml|!doctype|html|table)\b", "a web page or XML", SAVE_AS_CSV),
    (r"\{\\rtf", "a rich text document", SAVE_AS_CSV),
    (r"(?s).{0,257}\0ustar", "a tar archive", "pack the files as a zip and upload that"),
]


def refuse_unsupported(source: Source) -> None:
    """Raise an error that says what the file is and what to do, if it is such a file."""
    for pattern, kind, advice in _TEXT_FORMATS:
        if re.match(pattern, source.head):
            raise UserError(f"This is {kind}, which Halver does not read: {advice}.")
