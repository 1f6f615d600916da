"""Which files are documents, and what each gives."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import PurePosixPath
from typing import IO
from unicodedata import normalize

from halver.errors import UserError
from halver.formats.documents.mail import MAILBOX_DIVIDER, messages_in, read_message
from halver.formats.documents.pdf import pdf_text
from halver.formats.documents.web_page import read_web_page
from halver.formats.documents.word import word_text
from halver.formats.encodings import unicode_encoding
from halver.formats.limits import MAX_DOCUMENT_BYTES, check_cell_length, check_document_size
from halver.formats.signatures import OLD_OFFICE, PDF, TEXT_ENDINGS
from halver.formats.table import is_blank

Cells = dict[str, str]

# In place of cells: why the file or message was left out.
PROBLEM = "problem"
# In place of the text: its bytes as Latin-1, until the encoding of all such files is chosen.
UNDECODED = "undecoded"


class DocumentKind(StrEnum):
    PDF = "pdf"
    WORD = "word"
    WEB_PAGE = "web page"
    MESSAGE = "message"
    MAILBOX = "mailbox"
    TEXT = "text"


_ENDINGS = {
    DocumentKind.PDF: r"\.pdf",
    DocumentKind.WORD: r"\.do[ct][xm]",
    DocumentKind.WEB_PAGE: r"\.x?html?",
    DocumentKind.MESSAGE: r"\.eml",
    DocumentKind.MAILBOX: r"\.(mbox|mbx)",
    # Mail folders and some corpora number their files and give them no ending.
    DocumentKind.TEXT: r"(\.(txt|text|md|markdown|rst|log|\d+))?",
}
_MAIL_HEADERS = re.compile(
    rb"(?i)([!-9;-~]+:.*\n([ \t].*\n)*)*(message-id|received|return-path|mime-version):"
)
_HTML = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)\b")


def kind_of(name: str, head: bytes) -> DocumentKind | None:
    """By the first bytes where they or the name leave no doubt, and else by the name."""
    ending = PurePosixPath(name).suffix.lower()
    named = next((k for k, pattern in _ENDINGS.items() if re.fullmatch(pattern, ending)), None)
    if head.startswith(PDF):
        return DocumentKind.PDF
    if named in (None, DocumentKind.TEXT, DocumentKind.MESSAGE) and MAILBOX_DIVIDER.match(head):
        return DocumentKind.MAILBOX
    if named is DocumentKind.TEXT and ending not in TEXT_ENDINGS and _HTML.match(head):
        return DocumentKind.WEB_PAGE
    if named in (None, DocumentKind.TEXT) and ending != ".txt" and _MAIL_HEADERS.match(head):
        return DocumentKind.MESSAGE
    return named


def documents_in(file: IO[bytes], kind: DocumentKind) -> Iterator[Cells]:
    """One for each message of a mailbox, and else just one."""
    is_mailbox = kind is DocumentKind.MAILBOX
    for data in messages_in(file) if is_mailbox else [file.read(MAX_DOCUMENT_BYTES + 1)]:
        try:
            check_document_size(len(data))
            cells = _read(data, kind)
            check_cell_length(max(map(len, cells.values())), "The file")
        except UserError as error:
            cells = {PROBLEM: str(error)}
        yield cells


def _read(data: bytes, kind: DocumentKind) -> Cells:
    match kind:
        case DocumentKind.TEXT:
            return _plain(data)
        case DocumentKind.MESSAGE | DocumentKind.MAILBOX:
            return read_message(data)
        case DocumentKind.PDF:
            if is_blank(text := pdf_text(data)):
                raise UserError(
                    "The PDF has no text, as in a scan: run text recognition (OCR) on it."
                )
            return {"text": text}
        case DocumentKind.WORD:
            if data.startswith(OLD_OFFICE):
                raise UserError(
                    "The Word file is locked or in the old format: "
                    "save it as .docx without a password."
                )
            cells = {"text": word_text(data)}
        case DocumentKind.WEB_PAGE:
            title, text = (normalize("NFC", each) for each in read_web_page(data))
            cells = {"title": title, "text": text.removeprefix(f"{title}\n\n")}
    if is_blank(cells["text"]):
        raise UserError("The file has no text.")
    return cells


def _plain(data: bytes) -> Cells:
    encoding = unicode_encoding(data)
    try:
        text = data.decode(encoding or "latin-1")
    except UnicodeError as error:
        raise UserError("The file is damaged or mixes encodings: save it as UTF-8.") from error
    if 10 * text.count("\0") > len(text):
        raise UserError("The file is not plain text: save it as UTF-8.")
    return {"text" if encoding else UNDECODED: text}
