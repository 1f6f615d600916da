"""The sections of a structured abstract, such as "METHODS: …"."""

import re
from typing import NamedTuple

_WORDS = (
    "background|introduction|context|importance|rationale|purposes?|aims?|objectives?|goals?|"
    "hypothesis|questions?|design|settings?|participants?|patients?|subjects?|population|"
    "interventions?|exposures?|materials?|methods?|methodology|measurements?|measures?|outcomes?|"
    "results?|findings?|discussion|limitations?|conclusions?|interpretation|implications?|"
    "significance|relevance|funding|registration|sources|selection|extraction|synthesis|criteria|"
    "strategy|analysis|evidence|originality|presentation|report|summary|"
    "hintergrund|ziele?|methoden?|ergebnisse|schlussfolgerung(?:en)?|"
    "objectifs?|méthodes?|résultats?|objetivos?|métodos?|resultados?|conclusi[oó]n(?:es)?"
)
_NAMES_A_SECTION = re.compile(rf"\b(?:{_WORDS})\b", re.IGNORECASE)
_START = r"(?:^|(?<=\n)|(?<=[.?!)\]%])[ \t]{0,3})"
# Up to five words before a colon, or one word before a full stop or the line's end.
_HEADING = re.compile(
    rf"{_START}([A-ZÀ-Þ][^\W\d]++(?:[ ,/&'-]{{1,3}}[^\W\d]++){{0,4}}(?:\([sS]\))? ?:(?!//)"
    rf"|(?=[A-Z])(?i:{_WORDS})(?:\.(?= )|(?=\r?\n)))\s*"
)
_PROSE = re.compile(r"\b(the|our|these|this|we|were|was|are|is|two|three|following)\b", re.I)


class Section(NamedTuple):
    """Both parts are slices of the abstract, so that marked words keep their places."""

    heading: str
    heading_start: int
    text: str
    start: int


def sections_of(abstract: str) -> list[Section]:
    """One section without a heading, unless the abstract has at least two."""
    found = [
        match
        for match in _HEADING.finditer(abstract)
        if _NAMES_A_SECTION.search(match[1]) and not _PROSE.search(match[1])
    ]
    if len(found) < 2:
        return [Section("", 0, abstract, 0)]
    opening = abstract[: found[0].start()].rstrip()
    ends = [*(match.start() for match in found[1:]), len(abstract)]
    return [Section("", 0, opening, 0)] * bool(opening) + [
        Section(
            match[1].rstrip(":. "),
            match.start(1),
            abstract[match.end() : end].rstrip(),
            match.end(),
        )
        for match, end in zip(found, ends, strict=True)
    ]
