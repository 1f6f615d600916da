"""Boxes of wrapped text and arrows, as an SVG that needs no style sheet, script or font file."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

_SIZE, _LEADING, _PADDING, _INDENT = 13, 17, 10, 14
_INK = "#1a1a1a"
# In ems, each at least as wide as in Arial and Helvetica.
_WIDTHS = [(" \xa0!'(),-./:;I[]fijlrt|’", 0.34), ("%@MWmw—…ЖШЩЮМФЫжшщюфÆŒæœ", 1.02)]
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class BoxEntry(NamedTuple):
    text: str
    number: int | None = None
    is_part: bool = False


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Drawing:
    def __init__(self, width: float, title: str) -> None:
        self._width = width
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        self._add("title").text = title
        self._sheet = self._add("rect", width=width, fill="#fff")

    def heading(self, x: float, y: float, width: float, text: str) -> float:
        """Gives where it ends."""
        self._add("rect", x=x, y=y, width=width, height=28, rx=8, fill="#ffd966")
        self._text(text, x + width / 2, y + 18.5, font_weight="bold", text_anchor="middle")
        return y + 28

    def band(self, x: float, top: float, width: float, bottom: float, text: str) -> None:
        self._add("rect", x=x, y=top, width=width, height=bottom - top, rx=8, fill="#bdd7ee")
        turn = f"translate({x + width / 2 + 4.5:g} {(top + bottom) / 2:g}) rotate(-90)"
        self._text(text, 0, 0, font_weight="bold", text_anchor="middle", transform=turn)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        entries: Sequence[BoxEntry],
        least_height: float = 44,
    ) -> Box:
        lines = []
        for text, number, is_part in entries:
            indent = _PADDING + _INDENT * is_part
            count = "" if number is None else f" (n\xa0=\xa0{number:,})"
            wrapped = _wrapped(text + count, (width - indent - _PADDING) / _SIZE)
            lines += [(line, indent, 3 * (n == 0)) for n, line in enumerate(wrapped)]
        used = sum(_LEADING + space for _, _, space in lines)
        height = max(least_height, used + 2 * _PADDING)
        self._add("rect", x=x, y=y, width=width, height=height, fill="#fff", stroke=_INK)
        foot = y + (height - used) / 2 - 5.5
        for line, indent, space in lines:
            foot += _LEADING + space
            self._text(line, x + indent, foot)
        return Box(x, y, x + width, y + height)

    def arrow(self, *points: tuple[float, float]) -> None:
        """It ends going down or to the right. Word draws no markers, so the head is a shape."""
        *start, (x, y) = points
        is_down = start[-1][0] == x
        line = [*start, (x, y - 6) if is_down else (x - 6, y)]
        head = [(x - 4, y - 8), (x + 4, y - 8)] if is_down else [(x - 8, y - 4), (x - 8, y + 4)]
        self._add("polyline", points=_listed(line), fill="none", stroke=_INK)
        self._add("polygon", points=_listed([*head, (x, y)]), fill=_INK)

    def finish(self, margin: float, y: float, notes: Sequence[str]) -> str:
        for note in notes:
            for line in _wrapped(note, (self._width - 2 * margin) / 10):
                self._text(line, margin, y := y + 13, font_size=10)
        width, height = f"{self._width:g}", f"{y + margin:g}"
        self._sheet.set("height", height)
        self._root.attrib |= {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        self._root.set("font-family", "Arial, Helvetica, sans-serif")
        return tostring(self._root, encoding="unicode")

    def _text(self, text: str, x: float, y: float, **more: object) -> None:
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
            text = text.replace(" (n\xa0=", "\u200e (n\xa0=")  # the count keeps its own order
        self._add("text", x=x, y=y, **{"font_size": _SIZE, "fill": _INK} | more).text = text

    def _add(self, tag: str, **attributes: object) -> Element:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        return SubElement(self._root, tag, named)


def _wrapped(text: str, ems: float) -> Iterator[str]:
    """At spaces, and within a word that is longer than a line."""
    line = ""
    for word in filter(None, _NOT_XML.sub(" ", text).split(" ")):
        if line and _width(f"{line} {word}") > ems:
            yield line
            line = ""
        for letter in f" {word}" if line else word:
            if _width(line + letter) > ems:
                yield line
                line = ""
            line += letter
    yield line


def _width(text: str) -> float:
    def of(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.25 if unicodedata.category(letter) == "So" else 1  # an emoji is wider
        usual = 0.78 if letter.isupper() else 0.57 if letter.isascii() else 0.7
        return next((width for letters, width in _WIDTHS if letter in letters), usual)

    return sum(map(of, text))


def _listed(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)
