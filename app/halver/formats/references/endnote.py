"""EndNote's XML and tagged (.enw) files, under the tags that EndNote gives each field in RIS."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from halver.errors import UserError
from halver.formats.limits import MAX_NESTING
from halver.formats.references.tagged import Citation
from halver.formats.signatures import CSV_ENDINGS
from halver.formats.source import Source
from halver.formats.table import is_blank

# The tag in RIS, the one in a tagged file, and the element in XML.
_FIELDS = [
    ("TI", "T", "title"),
    ("AB", "X", "abstract"),
    ("AU", "A", "authors/author"),
    ("A2", "E", "secondary-authors/author"),
    ("PY", "D", "year"),
    ("DA", "8", "pub-dates/date"),
    ("DO", "R", "electronic-resource-num"),
    ("T2", "B", "secondary-title"),
    ("JF", "J", "periodical/full-title"),
    ("J2", "O", "alt-title"),
    ("ST", "!", "short-title"),
    ("VL", "V", "volume"),
    ("IS", "N", "number"),
    ("SP", "P", "pages"),
    ("KW", "K", "keyword"),
    ("UR", "U", "url"),
    ("AN", "M", "accession-num"),
    ("DB", "~", "remote-database-name"),
    ("DP", "W", "remote-database-provider"),
    ("N1", "Z", "notes"),
    ("RN", "<", "research-notes"),
    ("LB", "F", "label"),
    ("SN", "@", "isbn"),
    ("PB", "I", "publisher"),
    ("CY", "C", "pub-location"),
    ("AD", "+", "auth-address"),
    ("LA", "G", "language"),
    ("M3", "9", "work-type"),
]
_BY_MARK = {mark: tag for tag, mark, _ in _FIELDS}
_BY_ELEMENT = {element: tag for tag, _, element in _FIELDS}
_TYPES = {"Journal Article": "JOUR", "Book": "BOOK", "Edited Book": "EDBOOK", "Thesis": "THES"}
_TYPES |= {"Book Section": "CHAP", "Conference Proceedings": "CONF", "Conference Paper": "CPAPER"}
_TYPES |= {"Report": "RPRT", "Web Page": "ELEC", "Newspaper Article": "NEWS", "Patent": "PAT"}

_TAGGED_OPENING = re.compile(r"\s*+(?:[^\r\n]*+\s++){0,5}?%0 [^\r\n]*+\s++%\S ")
_TAGGED_LINE = re.compile(r"%(\S)(?:\s+(.*))?")
_XML_OPENING = re.compile(r"(?s)\s*+(<[?!][^>]*+>[\s\]>]*+)*+(<xml\b[^>]*+>\s*+)?<records\b")
_ENDNOTE_ELEMENT = re.compile("<(ref-type|titles|contributors)[ >]")
# EndNote writes them, though XML forbids them.
_CONTROL = re.compile(r"(?i)[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(1[\dA-F]|[0-8BCEF]);")


def is_tagged(source: Source) -> bool:
    is_table = source.extension in CSV_ENDINGS and source.head.lstrip()[:2] != "%0"
    return not is_table and bool(_TAGGED_OPENING.match(source.head))


def is_xml(source: Source) -> bool:
    return bool(_XML_OPENING.match(source.head) and _ENDNOTE_ELEMENT.search(source.head))


def tagged_entries(source: Source) -> Iterator[Citation]:
    """A reference starts at its type, or else where a title or author comes again."""
    entry, tag, after_blank = None, "", False
    for line, raw in enumerate(source.lines(), 1):
        found = _TAGGED_LINE.fullmatch(text := raw.replace("\ufeff", "").strip())
        if found:
            last, tag = tag, "TY" if found[1] == "0" else _BY_MARK.get(found[1], f"%{found[1]}")
            is_again = entry and tag in ("TI", "AU") and entry.tags.keys() >= {tag, "TI"}
            if entry is None or tag == "TY" or (is_again and after_blank and tag != last):
                yield from [entry] if entry else []
                entry = Citation(line)
            value = _TYPES.get(found[2], "GEN") if tag == "TY" else found[2] or ""
            for each in value.split(" %A ") if tag == "AU" else [value]:  # CNKI's share a line
                entry.add(tag, each)
        elif entry and tag == "TI" and not is_blank(text):
            entry.tags[tag][-1] += [" ", text]
        elif entry and not is_blank(text):
            entry.add(tag, text)
        after_blank = is_blank(text)
    yield from [entry] if entry else []


def xml_entries(source: Source) -> Iterator[Citation]:
    records = _Records()
    parser = DefusedXMLParser(target=records)
    try:
        for block in dropwhile(is_blank, source.blocks()):
            parser.feed(_CONTROL.sub(" ", block))
            records.line += block.endswith("\n")
            yield from records.finished
            records.finished.clear()
        parser.close()
    except ParseError as error:
        raise UserError(
            f"Line {error.position[0]} is damaged or cut short, after {records.count:,} "
            "references: export the file again."
        ) from error
    except DefusedXmlException as error:
        raise UserError("The XML defines entities, as no export does: export it again.") from error
    yield from records.finished


class _Records:
    """What the XML parser tells of each element. It keeps no tree."""

    def __init__(self) -> None:
        self.finished: list[Citation] = []
        self.line, self.count = 1, 0
        self._entry: Citation | None = None
        self._path: list[str] = []
        self._text: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._path.append(name)
        if len(self._path) > MAX_NESTING:
            raise UserError(f"The XML is nested deeper than the limit of {MAX_NESTING}.")
        if self._path[-2:] == ["records", "record"]:
            self._entry = Citation(self.line)
        elif name == "ref-type" and self._entry:
            self._entry.add("TY", _TYPES.get(attributes.get("name", ""), "GEN"))

    def data(self, text: str) -> None:
        # Not the indentation around a field's one run of text.
        if self._path[-1:] == ["style"] or self._text or not text.isspace():
            self._text.append(text)

    def end(self, name: str) -> None:
        place = "/".join(self._path[-2:])
        self._path.pop()
        # These only mark runs of text inside a field.
        if name in ("style", "i", "b", "sub", "sup"):
            return
        text, self._text = re.sub("\r\n?", "\n", "".join(self._text)), []
        if self._entry and place == "records/record":
            self.finished.append(self._entry)
            self._entry, self.count = None, self.count + 1
        elif self._entry and name != "ref-type" and not is_blank(text):
            self._entry.add(_BY_ELEMENT.get(place) or _BY_ELEMENT.get(name, name), text)
