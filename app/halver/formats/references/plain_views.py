"""The text that databases write for people to read. It has no marks that tell its fields apart."""

import re

from halver.formats.source import Source

_AS_RIS = "export the search again as RIS"
_VIEWS = [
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


def view_refusal(source: Source) -> str | None:
    """What to tell the user, if this is such a text."""
    if source.extension not in (".txt", ".text", ""):
        return None
    for pattern, database, advice in _VIEWS:
        if re.match(pattern, source.head, re.MULTILINE):
            return f"This is the plain text of {database}, which Halver does not read: {advice}."
    return None
