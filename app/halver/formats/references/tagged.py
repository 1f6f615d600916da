"""Split a tagged file into references, losing none.

rispy is not used: it holds the whole file, knows no line numbers, keeps only the first of a
repeated tag, and drops a reference that lacks its end.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from halver.errors import UserError
from halver.formats.names import quoted
from halver.formats.references.styles import RIS, Style
from halver.formats.source import Source
from halver.formats.table import is_blank

# Each line like this must start a reference, or the count would come out short.
_ANY_START = re.compile(r"\W*+((?i:TY)\s*+-\s*+[A-Z]{3,7}|PMID-\s*+\d++|PT [JBSP])\s*+")
# Only in a file that writes all its tags so, since a line of prose may start "UK - ".
_NARROW_RIS_LINE = re.compile(r"([A-Z][A-Z\d])[ \t\xa0]{1,3}[-–—](.*)")
_NO_END = (
    "Line {line} starts a reference that has no ER line at its end{count}; it was kept, "
    "but check that the file is not cut short."
)


@dataclass
class Citation:
    """A reference's tags. Each value is a list of pieces, to be joined as they are."""

    line: int
    tags: dict[str, list[list[str]]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """For `RowWarnings`."""

    def add(self, tag: str, value: str) -> None:
        self.tags.setdefault(tag, []).append([value])

    def is_reference(self, style: Style) -> bool:
        """Whether this is more than some stray tags between two references."""
        main_tags = (tag for tags in style.fields.values() for tag in tags)
        return style.start in self.tags or any(tag in self.tags for tag in main_tags)

    def values(self, tag: str) -> list[str]:
        joined = ("".join(pieces).strip() for pieces in self.tags.get(tag, []))
        return [value for value in joined if value]


def read_entries(source: Source, style: Style) -> Iterator[Citation]:
    """Ovid writes tags after the end of a reference, which belong to it all the same."""
    previous = None
    for entry in _runs(source, style):
        if entry.is_reference(style):
            if previous:
                yield previous
            previous = entry
        elif previous:
            for tag, values in entry.tags.items():
                previous.tags.setdefault(tag, []).extend(values)
    if previous:
        yield previous


def _runs(source: Source, style: Style) -> Iterator[Citation]:
    """Runs of tags. One is over at an end tag, or where a second start tag comes."""
    entry, last_tag, end_line = None, "", -1
    for line, tag, text in _tagged_lines(source, style):
        if tag == style.end:
            if entry:
                entry.warnings.clear()
                yield entry
            entry, end_line = None, line
        elif tag:
            if entry and tag == style.start and (tag in entry.tags or entry.line == end_line + 1):
                yield entry
                entry = None
            entry = entry or Citation(line, warnings=[_NO_END] if style.end else [])
            entry.add(tag, text)
            last_tag = tag
        elif entry and entry.is_reference(style):
            if last_tag in style.list_tags:
                entry.tags[last_tag].append([text])
            else:
                # An indented line is only wrapped, and any other is a line of its own.
                entry.tags[last_tag][-1] += [" " if text[0].isspace() else "\n", text.lstrip()]
    if entry:
        yield entry


def _tagged_lines(source: Source, style: Style) -> Iterator[tuple[int, str, str]]:
    """Each line's number, tag and text. A line that continues another has an empty tag."""
    is_narrow = style is RIS and re.search(r"(?<![^\r\n])TY -", source.head)
    pattern = _NARROW_RIS_LINE if is_narrow else style.tagged_line
    for line, raw in enumerate(source.lines(), 1):
        if is_blank(raw):
            continue
        text = raw.replace("\ufeff", "").rstrip()
        found = pattern.fullmatch(text)
        # Files that were joined without a line break between them.
        if found and found[1] == style.end and (rest := pattern.fullmatch(found[2].strip())):
            yield line, found[1], ""
            found = rest
        if not (found and found[1] == style.start) and _ANY_START.fullmatch(text):
            raise UserError(
                f"Line {line} seems to start a reference, {quoted(text)}, but not in the "
                f"{style.name} form of the rest: correct it, or upload it in a file of its own."
            )
        if not found:
            yield line, "", text
        elif found[1] not in style.file_tags:
            yield line, found[1], found[2].lstrip()
