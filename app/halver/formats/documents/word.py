"""The text of a Word document.

python-docx would leave out tracked insertions, form fields, text boxes and footnotes.
"""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from halver.errors import UserError
from halver.formats.limits import MAX_WORD_XML_BYTES
from halver.formats.packing import UNPACKING_ERRORS, check_members

_DAMAGED = "The Word file is damaged: save it again."
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, a text box's second copy, a paragraph's tab stops, and pronunciation guides.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rt"}


def word_text(data: bytes) -> str:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            check_members(archive)
            parts = [m for m in archive.infolist() if _is_text_part(m.filename)]
            if not parts:
                raise UserError(_DAMAGED)
            if sum(part.file_size for part in parts) > MAX_WORD_XML_BYTES:
                raise UserError(
                    f"The Word file's text unpacks to more than {MAX_WORD_XML_BYTES >> 20} MiB."
                )
            parts.sort(key=lambda part: "notes" in part.filename)
            text = "".join(t for part in parts for t in _texts(fromstring(archive.read(part))))
    except (*UNPACKING_ERRORS, ParseError, DefusedXmlException, RecursionError) as error:
        raise UserError(_DAMAGED) from error
    return "\n\n".join(filter(None, (paragraph.strip() for paragraph in text.split("\0"))))


def _is_text_part(name: str) -> bool:
    return name.startswith(("word/document", "word/footnotes", "word/endnotes"))


def _is_hidden(run: Element) -> bool:
    marks = run.findall("{*}rPr/{*}vanish")
    return any(not {"0", "false", "off"} & {*mark.attrib.values()} for mark in marks)


def _row_as_line(row: Element) -> str | None:
    """None for a row with several paragraphs in a cell, as in a table that lays out a page."""
    cells = [child for child in row if child.tag.rpartition("}")[2] not in ("trPr", "tblPrEx")]
    if any(len(cell.findall(".//{*}p")) > 1 for cell in cells):
        return None
    return "\t".join("".join(_texts(cell)).replace("\0", "") for cell in cells)


def _texts(element: Element) -> Iterator[str]:
    """With a NUL, which XML cannot hold, on both sides of a paragraph."""
    name = element.tag.rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name == "tr" and (line := _row_as_line(element)) is not None:
        yield f"{line}\n"
    elif name not in _UNREAD and not (name == "r" and _is_hidden(element)):
        yield "\0" if name == "p" else _MARKS.get(name, "")
        for child in element:
            yield from _texts(child)
        if name == "p":
            yield "\0"
