"""How each format spells its tags, and which of them hold the main fields."""

import re
from dataclasses import dataclass

from halver.formats.signatures import CSV_ENDINGS
from halver.formats.source import Source

# Databases put a few lines of their own above the first reference.
_PREAMBLE = r"(?P<preamble>\s*+(?:[^\r\n]*+[\r\n]\s*+){0,15}?)"

MainFields = dict[str, tuple[str, ...]]
"""For each main column its tags, the best first."""


@dataclass(frozen=True)
class Style:
    name: str
    extensions: tuple[str, ...]
    opening: re.Pattern[str]
    tagged_line: re.Pattern[str]
    start: str
    end: str | None
    fields: MainFields
    # A line that continues one of these is a further value.
    list_tags: frozenset[str] = frozenset()
    file_tags: frozenset[str] = frozenset()

    def recognises(self, source: Source) -> bool:
        found = self.opening.match(source.head)
        # A table may quote a reference in one of its first cells.
        if found and source.extension in CSV_ENDINGS:
            return not found["preamble"].strip()
        return bool(found) or (source.extension in self.extensions and self.start in source.head)


RIS = Style(
    "RIS",
    (".ris",),
    re.compile(_PREAMBLE + r"TY[ \t\xa0]++[-–—][^\r\n]*+\s++[A-Z][A-Z\d][ \t\xa0]++[-–—]"),
    # A word processor turns hyphens into dashes.
    re.compile(r"([A-Z][A-Z\d])(?:[ \t\xa0]{2,3}|\t)[-–—](.*)"),
    "TY",
    "ER",
    {
        "title": ("TI", "T1", "CT", "BT"),
        "abstract": ("AB", "N2"),
        "authors": ("AU", "A1"),
        "year": ("PY", "Y1", "DA"),
        "doi": ("DO", "DI"),
    },
    list_tags=frozenset({"AU", "A1", "A2", "A3", "A4", "KW", "UR"}),
)

PUBMED = Style(
    "PubMed",
    (".nbib",),
    re.compile(r"(?P<preamble>\s*+)PMID-\s++\d"),
    re.compile(r"(?=.{4}[-–—])([A-Z][A-Z\d]{1,3})\s*[-–—](.*)"),
    "PMID",
    None,
    {
        "title": ("TI", "BTI"),
        "abstract": ("AB", "OAB"),
        "authors": ("FAU", "AU"),
        "year": ("DP",),
        "doi": ("LID", "AID"),
    },
)

WEB_OF_SCIENCE = Style(
    "Web of Science",
    (".ciw", ".isi"),
    re.compile(r"(?P<preamble>\s*+)(FN\s[^\r\n]*+\s++VR\s\d|PT [A-Z] *+[\r\n]++[A-Z][A-Z\d] )"),
    re.compile(r"([A-Z][A-Z\d])(?:\s|$)(.*)"),
    "PT",
    "ER",
    {
        "title": ("TI",),
        "abstract": ("AB",),
        "authors": ("AU", "AF"),
        "year": ("PY", "EA"),
        "doi": ("DI",),
    },
    list_tags=frozenset({"AU", "AF", "BA", "BE", "BF", "CA", "C1", "CR"}),
    file_tags=frozenset({"FN", "VR", "EF"}),
)
