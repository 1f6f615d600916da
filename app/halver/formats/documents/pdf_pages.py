"""A PDF's pages as pictures and lines of text. Call these through `processes.pool`."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

from halver.errors import NotFoundError
from halver.formats.documents.pdf import opened_pdf
from halver.formats.table import storable

_MOST_LINES = 20_000
_WIDTH, _MOST_HEIGHT = 1700, 5000  # pixels
# PDFium joins two lines at a hyphen, and marks the place.
_LINE = re.compile("[^\\s\x02\ufffe]([^\r\n\x02\ufffe]*[^\\s\x02\ufffe])?")


class PlacedLine(NamedTuple):
    """In points, from the page's top left corner."""

    text: str
    left: float
    foot: float
    width: float
    height: float


class PdfPage(NamedTuple):
    width: float
    height: float
    lines: list[PlacedLine]


def first_page_text(content: bytes) -> str:
    with opened_pdf(content) as document:
        return storable(document[0].get_textpage().get_text_range()[:20_000])


def pages(content: bytes) -> list[PdfPage]:
    """The later pages of a whole book go without their lines."""
    found, room = [], _MOST_LINES
    with opened_pdf(content) as document:
        for page in document:
            with closing(page):
                lines = list(_lines(page))[:room] if room and not page.get_rotation() else []
                found.append(PdfPage(page.get_width(), page.get_height(), lines))
            room -= len(lines)
    return found


def picture(content: bytes, number: int) -> bytes:
    """As a JPEG. The first page is 1."""
    with opened_pdf(content) as document:
        if not 1 <= number <= len(document):
            raise NotFoundError("The PDF has no such page.")
        width, height = (page := document[number - 1]).get_size()
        drawn = page.render(scale=min(_WIDTH / width, _MOST_HEIGHT / height))
        drawn.to_pil().convert("RGB").save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _lines(page: pypdfium2.PdfPage) -> Iterator[PlacedLine]:
    text = page.get_textpage()
    page_left, _, _, page_top = page.get_bbox()
    for line in _LINE.finditer(text.get_text_range()):
        ends = [FPDFText_GetCharIndexFromTextIndex(text, n) for n in (line.start(), line.end() - 1)]
        (left, foot, _, top), (_, _, right, _) = (text.get_charbox(max(n, 0), True) for n in ends)
        if right > left:
            place = left - page_left, page_top - foot, right - left, top - foot
            yield PlacedLine(storable(line[0]), *(round(each, 1) for each in place))
