"""The title and the text of an HTML page."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from halver.formats.encodings import detect_encoding, unicode_encoding
from halver.markup import BLOCK_TAGS, tidy

_UNREAD = """script, style, noscript, template, svg, iframe, select, nav, [hidden],
    body:has(main) > :is(header, footer, aside):not(:has(main, h1))"""
# A page may unfold these with a script, but a message cannot.
_UNSEEN_IN_MAIL = '[style*="display:none" i], [style*="display: none" i]'
_DECLARES_ENCODING = re.compile(rb"<meta[^>]*charset", re.IGNORECASE)
# Stand-ins for breaks, which outlast the joining of white space.
_LINE, _PARAGRAPH = "\ufdd0", "\ufdd1"


class WebPage(NamedTuple):
    title: str
    text: str


def read_web_page(html: str | bytes, is_mail: bool = False) -> WebPage:
    if isinstance(html, bytes):
        if encoding := unicode_encoding(html):
            html = html.decode(encoding, "replace")
        elif not _DECLARES_ENCODING.search(html, endpos=1024):
            html = html.decode(detect_encoding(html), "replace")
    page = LexborHTMLParser(html, encoding=True)
    title = " ".join(node.text().split()) if (node := page.css_first("head > title")) else ""
    if page.body is None:
        return WebPage(title, "")
    for node in reversed(page.body.css(f"{_UNREAD}, {_UNSEEN_IN_MAIL}" if is_mail else _UNREAD)):
        node.decompose()
    for node in page.body.traverse(include_text=False) if page.body.child else ():
        if node.tag in BLOCK_TAGS:
            node.insert_before(_PARAGRAPH)
            node.insert_after(_PARAGRAPH)
        elif node.tag in ("br", "td", "th"):
            node.insert_before(_LINE if node.tag == "br" else " ")
    for node in reversed(page.body.css("pre")):
        node.replace_with(node.text().replace("\n", _LINE))
    text = " ".join(page.body.text().split()).replace(_LINE, "\n").replace(_PARAGRAPH, "\n\n")
    return WebPage(title, tidy(text))
