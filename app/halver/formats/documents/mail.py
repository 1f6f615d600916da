"""E-mail: one message, or a mailbox of them."""

import email
import email.policy
import io
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import IO

from halver.errors import UserError
from halver.formats.documents.web_page import read_web_page
from halver.formats.encodings import detect_encoding, unicode_encoding
from halver.formats.limits import MAX_DOCUMENT_BYTES

# With its date, since not every program escapes a sentence that starts with "From".
MAILBOX_DIVIDER = re.compile(
    rb"(\xef\xbb\xbf)?From (.{0,300} (Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +"
    rb"(\w{3} +\d\d?|\d\d? \w{3} \d{4}) \d\d?:\d\d.*|-? ?)[\r\n]"
)
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")
_HEADER = re.compile(rb"[!-9;-~]+:")
# Mail servers may pad lines, and the standard library then decodes nothing.
_PADDED = re.compile(rb"(?im)(^content-transfer-encoding: *[\w-]+|(?<=\S)=)[ \t]+(?=\r?\n)")
# What programs declare when they have not looked.
_DEFAULT_CHARSETS = (None, "us-ascii", "utf-8", "iso-8859-1", "unknown-8bit")
_LONGEST_STUB = 500
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "ks_c_5601-1987": "cp949"}


def messages_in(mailbox: IO[bytes]) -> Iterator[bytes]:
    """Streamed, which the standard `mailbox` can do only for a file on disk."""
    message, lines = bytearray(), io.TextIOWrapper(mailbox, "latin-1")  # for any line end
    while line := lines.readline(MAX_DOCUMENT_BYTES).encode("latin-1"):
        if MAILBOX_DIVIDER.match(line):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= MAX_DOCUMENT_BYTES:
            message += _ESCAPED_FROM.sub(b"", line) if line.startswith(b">") else line
    if message.strip():
        yield bytes(message)


def read_message(data: bytes) -> dict[str, str]:
    if unicode_encoding(data[:2]) == "utf-16":
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    data = _PADDED.sub(rb"\1", data)
    if not (_HEADER.match(data) or data.startswith(b"From ")):
        raise UserError("The message has no headers: save it again as .eml.")
    try:
        return _cells(email.message_from_bytes(data, policy=email.policy.default))
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise UserError("The message is damaged: save it again as .eml.") from error


def _cells(message: EmailMessage) -> dict[str, str]:
    date = getattr(message["date"], "datetime", None)
    return {
        "subject": _header(message, "subject"),
        "text": "\n\n".join(filter(None, _texts(message))),
        "sender": _header(message, "from"),
        "recipients": _header(message, "to"),
        "date": f"{date:%Y-%m-%d %H:%M:%S}" if date else "",
        "attachments": "; ".join(filter(None, (part.get_filename() for part in message.walk()))),
    }


def _header(message: EmailMessage, name: str) -> str:
    """Read as free text, since the parser of addresses drops what it cannot make out."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    text = _decoded(raw.encode("ascii", "surrogateescape"), None)
    return " ".join(email.policy.default.header_factory("subject", " ".join(text.split())).split())


def _texts(part: EmailMessage) -> Iterator[str]:
    """What a mail program shows: every inline part and forwarded message, each in one form."""
    if part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, EmailMessage)]
        if part.get_content_subtype() == "alternative":
            inner.sort(key=lambda each: each.get_content_type() != "text/plain")
            yield _plainest_whole("\n\n".join(_texts(each)).strip() for each in inner)
        else:
            yield from (text for each in inner for text in _texts(each))
    elif part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment():
        payload = part.get_payload(decode=True)
        text = _decoded(payload if isinstance(payload, bytes) else b"", part.get_content_charset())
        if part.get_content_subtype() == "html":
            yield read_web_page(text, is_mail=True).text
        else:
            yield _unwrapped(text.replace("\r\n", "\n"), part).strip()


def _plainest_whole(forms: Iterator[str]) -> str:
    """The plain form may only say "View this message in HTML"."""
    first = next(forms, "")
    if len(first) > _LONGEST_STUB:
        return first
    return next((form for form in forms if len(form) > 3 * len(first)), first)


def _unwrapped(text: str, part: EmailMessage) -> str:
    """In "flowed" text, a space at a line's end joins it to the next, even within a word."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!\n--) \n(?![>\n]) ?", space, text)


def _decoded(data: bytes, charset: str | None) -> str:
    if charset in _DEFAULT_CHARSETS:
        older = "cp1252" if charset == "iso-8859-1" else None
        charset = unicode_encoding(data) or older or detect_encoding(data)
    try:
        return data.decode(_SUPERSETS.get(charset, charset), "replace")
    except LookupError:
        return _decoded(data, None)
