"""Takes HTML and XML markup out of a text.

An HTML parser would also eat `a<b and c>d`, `<name@example.org>` and `List<String>`. Here a tag
has to be well-formed, and to show that it is one: by its partner, its attributes or its name.
"""

import html
import re
from html.entities import html5


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


BLOCK_TAGS = _names("""
    p div li ul ol dl dt dd tr table h1 h2 h3 h4 h5 h6 hr pre blockquote section article aside
    header footer main figure figcaption caption address form center title sec abstract
    abstracttext para simple-para list list-item
""")
_INLINE_TAGS = _names("""
    a b i u em strong span font small big sub sup inf sc scp italic bold underline monospace code
    tt abbr cite mark ins del strike wbr ext-link xref named-content styled-content
""")
_KNOWN = BLOCK_TAGS | _INLINE_TAGS | _names("br img td th tbody thead html head body meta link")
# These often come without a partner.
_LONE = _names("br p hr li")
_PREFIXES = _names("jats mml ce o w")

_TAG = re.compile(
    r"""<(?P<closes>/)?(?:(?P<prefix>[a-z][a-z\d]*+):)?(?P<name>[a-z][a-z\d-]*+)
    (?P<attributes>(?:\s++[a-z_][\w:.-]*+(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+)
    \s*+(?P<empty>/)?>""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING = re.compile(r"</((?:[a-z][a-z\d]*+:)?[a-z][a-z\d-]*+)\s*+>", re.IGNORECASE)
# Each stops at the next opening, so that a text full of them is still read only once.
_UNSEEN = re.compile(
    r"""<!--(?:(?!<!--).)*?-->
    | <(script|style)\b[^<>]*+>(?:(?!<\1\b).)*?</\1\s*+>
    | <(?:!doctype\s|\?xml\b)[^<>]*+> | <!\[(?:if\s[^<>]*+|endif\])>""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_POWER = re.compile(r"(?<=\d)(?=<(?:jats:)?sup>[-−+]?\d+</)")
# Only with its semicolon, or the "&copy=1" of a link would go.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,31};)")


def without_markup(text: str) -> str:
    """A text that has none is given back unchanged."""
    if "<" not in text and "&" not in text:
        return text
    if (plain := _without_tags(text)) != text:
        return _unescaped(plain)
    plain = _unescaped(text)  # feeds and databases escape the tags themselves
    return plain if plain == text else _without_tags(plain)


def tidy(text: str) -> str:
    """Single spaces, none beside a line break, and at most one empty line in a row."""
    text = re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _unescaped(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        if entity[1].startswith("#") or entity[1] in html5:
            return html.unescape(f"&{entity[1]}")
        return entity[0].replace("&amp;", "&")

    return _ENTITY.sub(character, text)


def _without_tags(text: str) -> str:
    plain = _POWER.sub("^", _UNSEEN.sub("", _CDATA.sub(r"\1", text)))
    closed = {name.lower() for name in _CLOSING.findall(plain)}
    paired = closed & {_full_name(tag) for tag in _TAG.finditer(plain) if not tag["closes"]}
    is_markup = any(_is_surely_tag(tag, paired) for tag in _TAG.finditer(plain))

    def replacement(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        if not (_is_surely_tag(tag, paired) or (is_markup and _may_be_tag(tag))):
            return tag[0]
        if name == "br":
            return "\n"
        if name in BLOCK_TAGS:
            return "\n\n"
        return "" if name in _INLINE_TAGS or tag["prefix"] == "mml" else " "

    plain = _TAG.sub(replacement, plain)
    return text if plain == text else tidy(plain)


def _full_name(tag: re.Match[str]) -> str:
    return f"{tag['prefix']}:{tag['name']}".lower() if tag["prefix"] else tag["name"].lower()


def _is_surely_tag(tag: re.Match[str], paired: set[str]) -> bool:
    name, attributes = tag["name"].lower(), tag["attributes"]
    if attributes and "=" not in attributes:  # a<b and c>d
        return len(name) > 1 and name in paired
    if _full_name(tag) in paired or tag["empty"] or tag["prefix"] in _PREFIXES:
        return True
    if attributes:
        return '="' in attributes or (name in _KNOWN and bool(re.match(r"\s+\w\w+=", attributes)))
    is_type = tag["name"] == "P" and tag.string[tag.start() - 1 : tag.start()].isalpha()
    return name in _KNOWN if tag["closes"] else name in _LONE and not is_type


def _may_be_tag(tag: re.Match[str]) -> bool:
    """Such as one whose partner was cut off. `List<Table>` has a capital."""
    is_bare = not (tag["prefix"] or tag["attributes"])
    return is_bare and tag["name"] in _KNOWN
