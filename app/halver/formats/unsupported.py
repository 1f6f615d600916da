"""Formats that Halver does not read, but which would pass for CSV or plain text."""

import re
from pathlib import PurePosixPath

from halver.errors import UserError
from halver.formats.encodings import SAVE_AS_CSV
from halver.formats.source import Source

_AS_RIS = "export the references as RIS from your reference manager and upload that"

_TEXT_FORMATS = [
    (r"\s*+RT \w[\w ,]*+[\r\n]++(?!RT)[A-Z][A-Z\d] ", "a RefWorks tagged file", _AS_RIS),
    (r"(?s)\s*+<.{0,500}?<PubmedArticleSet", "PubMed's XML", 'save it in "PubMed format"'),
    (r"(?i)\s*+<(\?xml|!doctype|html|table)\b", "a web page or XML", SAVE_AS_CSV),
    (r"\{\\rtf", "a rich text document", SAVE_AS_CSV),
    (r"(?s).{0,257}\0ustar", "a tar archive", "pack the files as a zip and upload that"),
]
_BY_ENDING = {
    (".doc", ".rtf", ".odt", ".pages", ".wpd"): "save it as .docx or PDF",
    (".ppt", ".pptx", ".odp", ".key", ".epub", ".xps"): "save it as PDF",
    (".msg", ".pst", ".ost", ".olm"): "save the messages as .eml or .mbox",
    (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic"): "run text recognition (OCR) on it",
    (".7z", ".rar", ".tar", ".tgz"): "pack the files as a zip",
}


def advice_for(name: str) -> str:
    """Why a file that is neither a table nor a document was left out."""
    ending = PurePosixPath(name).suffix.lower()
    advice = next((words for endings, words in _BY_ENDING.items() if ending in endings), None)
    return f"Halver does not read this kind of file{f': {advice}' if advice else ''}."


def is_refused_by_name(name: str) -> bool:
    return any(PurePosixPath(name).suffix.lower() in endings for endings in _BY_ENDING)


def refuse_unsupported(source: Source) -> None:
    """Raise an error that says what the file is and what to do, if it is such a file."""
    for pattern, kind, advice in _TEXT_FORMATS:
        if re.match(pattern, source.head):
            raise UserError(f"This is {kind}, which Halver does not read: {advice}.")
