"""Formats that Halver does not read, but which would pass for CSV or plain text."""

import re
from pathlib import PurePosixPath

from halver.errors import UserError
from halver.formats.encodings import SAVE_AS_CSV
from halver.formats.signatures import TEXT_ENDINGS
from halver.formats.source import Source

_FROM_MANAGER = "export the references as RIS from your reference manager and upload that"

_TEXT_FORMATS = [
    (r"\s*+RT \w[\w ,]*+[\r\n]++(?!RT)[A-Z][A-Z\d] ", "a RefWorks tagged file", _FROM_MANAGER),
    (r"(?s)\s*+<.{0,500}?<PubmedArticleSet", "PubMed's XML", 'save it in "PubMed format"'),
    (r"(?i)\s*+<(\?xml|!doctype|html|table)\b", "a web page or XML", SAVE_AS_CSV),
    (r"\{\\rtf", "a rich text document", SAVE_AS_CSV),
    (r"(?s).{0,257}\0ustar", "a tar archive", "pack the files as a zip and upload that"),
]
_AS_RIS = "export the search again as RIS"
# What literature databases write for people to read. No marks tell its fields apart.
_PLAIN_EXPORTS = [
    (
        r"(?s)\s*+\d++[.:] (?=.{0,1500}?\.\s++[12]\d{3}[\s;:.]).{0,20000}?\sPMID:\s++\d",
        "PubMed",
        'save the search again with "PubMed format" chosen, which gives an .nbib or .txt file',
    ),
    (r"\s*+Scopus\s++EXPORT DATE:", "Scopus", _AS_RIS),
    (r"(?s).{0,1000}?^RECORD \d++\s++(TITLE|ORIGINAL|AUTHOR)", "Embase", _AS_RIS),
    (r"(?s).{0,20000}?^<\d++>\s++(UI|AN|Accession|Unique Id|Database|Title|VN)", "Ovid", _AS_RIS),
    (r"(?s).{0,2000}?^Record #\d++ of \d++\s++(ID|Provider):", "the Cochrane Library", _AS_RIS),
    (r"(?s).{0,2000}?^Record: \d++\s++Title:", "EBSCO", _AS_RIS),
    (r"(?s).{0,20000}?^ProQuest document ID:", "ProQuest", _AS_RIS),
    (r"(?s).{0,10000}?^URL: https://ieeexplore\S++&arnumber=", "IEEE Xplore", _AS_RIS),
    (r"(?s).{0,3000}?^\(https://www\.sciencedirect\.com/science/", "ScienceDirect", _AS_RIS),
    (r"\s*+SrcDatabase-", "CNKI", "export the search again in EndNote's format"),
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


def plain_export_refusal(source: Source) -> str | None:
    """What to tell the user, if this is a literature database's plain text."""
    for pattern, database, advice in _PLAIN_EXPORTS:
        if source.extension in (*TEXT_ENDINGS, "") and re.match(pattern, source.head, re.MULTILINE):
            return f"This is the plain text of {database}, which Halver does not read: {advice}."
    return None


def refuse_unsupported(source: Source) -> None:
    """Raise an error that says what the file is and what to do, if it is such a file."""
    if refusal := plain_export_refusal(source):
        raise UserError(refusal)
    for pattern, kind, advice in _TEXT_FORMATS:
        if re.match(pattern, source.head):
            raise UserError(f"This is {kind}, which Halver does not read: {advice}.")
