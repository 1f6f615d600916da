"""The text of a PDF. The file is untrusted, so call this through `processes.pool`."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDFText_GetCharIndexFromTextIndex

from halver.errors import UserError
from halver.formats.limits import MAX_PDF_PAGES, check_cell_length
from halver.formats.table import storable

# PDFium's marks for a hyphen at which it has joined two lines.
_JOINED = re.compile("[\x02\ufffe]")
# Times the distance of the page's closest lines.
_PARAGRAPH_GAP = 1.3


@contextmanager
def opened_pdf(file: Path | bytes) -> Iterator[pypdfium2.PdfDocument]:
    """Raises `UserError` for a locked, damaged or overlong file."""
    try:
        with closing(pypdfium2.PdfDocument(file)) as document:
            if len(document) > MAX_PDF_PAGES:
                raise UserError(f"The PDF has more than the limit of {MAX_PDF_PAGES:,} pages.")
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise UserError("The PDF is locked: save a copy without a password.") from error
        raise UserError("The PDF is damaged: save or download it again.") from error


def pdf_text(file: Path | bytes) -> str:
    """With an empty line between paragraphs. Empty for a scan."""
    pages, length = [], 0
    with opened_pdf(file) as document:
        for page in document:
            with closing(page):
                pages.append(_page_text(page.get_textpage()))
            check_cell_length(length := length + len(pages[-1]), "The PDF")
    return storable(_JOINED.sub("", "\n\n".join(filter(None, pages))))


class _Line(NamedTuple):
    text: str
    height: float
    left: float
    first_foot: float
    last_foot: float
    """Lower than the first where a hyphen has joined two lines."""


def _page_text(page: pypdfium2.PdfTextPage) -> str:
    lines = list(_lines(page))
    steps = ((above.last_foot - line.first_foot, line) for above, line in pairwise(lines))
    closest = min((step for step, line in steps if step > 0.8 * line.height), default=0)
    parts = [line.text for line in lines[:1]]
    for above, line in pairwise(lines):
        parts += ["\n\n" if _starts_paragraph(line, above, closest) else "\n", line.text]
    return "".join(parts)


def _starts_paragraph(line: _Line, above: _Line, closest: float) -> bool:
    """A PDF has no paragraphs, only gaps and indents. Lines may also be double-spaced."""
    step = above.last_foot - line.first_foot
    if step > min(_PARAGRAPH_GAP * max(closest, line.height), 3 * line.height):
        return True
    is_set_off = step > 1.7 * line.height or line.left > above.left + 0.8 * line.height
    return is_set_off and above.text.endswith((".", "!", "?", "。"))


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    def box(index: int) -> tuple[float, float, float, float]:
        character = max(FPDFText_GetCharIndexFromTextIndex(page, index), 0)
        return cast(tuple[float, float, float, float], page.get_charbox(character, loose=True))

    for line in re.finditer(r"\S([^\r\n]*\S)?", page.get_text_range()):
        left, foot, _, top = box(line.start())
        yield _Line(line[0], top - foot, left, foot, box(line.end() - 1)[1])
