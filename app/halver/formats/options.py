"""Options for reading a file, which Halver would otherwise guess."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from halver.errors import UserError
from halver.formats.names import listing, quoted
from halver.formats.table import storable

# By name, because a form or a command line would lose a tab.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "none": ""}
SPLITS = {"file": "A whole file or message", "paragraph": "A paragraph", "line": "A line"}
MARKUP = ("remove", "keep")


@dataclass(frozen=True)
class ReadOptions:
    """None means guess. `header_line=0` means no header, and `separator=""` a single column.

    Every field is plain JSON: `ReadOptions(**asdict(options)) == options`.
    """

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    split: str | None = None
    """What a document is, in files that are not tables."""
    markup: str | None = None
    """Whether tags stay in the text that people read. They always stay in the cells."""

    def __post_init__(self) -> None:
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            raise UserError(
                f'There is no encoding {quoted(self.encoding)}: name one such as "utf-8".'
            )
        if self.separator and not re.fullmatch(r'[^"\r\n\0\ud800-\udfff]', self.separator):
            raise UserError(
                f"{quoted(self.separator)} cannot be the separator: give one character other than "
                f"a quote, or one of {listing([*SEPARATORS])}."
            )
        if self.header_line is not None and self.header_line < 0:
            raise _not_a_line(str(self.header_line))
        for name, value, choices in ("split", self.split, SPLITS), ("markup", self.markup, MARKUP):
            if value is not None and value not in choices:
                raise UserError(
                    f"For {name}, choose from {listing([*choices])}, not {quoted(value)}."
                )

    @property
    def keeps_markup(self) -> bool:
        return self.markup == "keep"

    @classmethod
    def from_form(cls, form: Mapping[str, str]) -> Self:
        """Options from the values of `Guess`es. One that is missing or empty is left to guess."""
        separator = form.get("separator") or None
        markup = form.get("markup", "").strip().lower()
        line = form.get("header_line", "").strip()
        if not re.fullmatch("[0-9]{0,9}", line):
            raise _not_a_line(line)
        return cls(
            format=form.get("format", "").strip().lower() or None,
            encoding=form.get("encoding", "").strip() or None,
            separator=separator and SEPARATORS.get(separator.lower(), separator),
            sheet=storable(form.get("sheet", "")) or None,
            header_line=int(line) if line else None,
            split=form.get("split", "").strip().lower() or None,
            markup=None if markup in ("", "remove") else markup,
        )


def _not_a_line(text: str) -> UserError:
    return UserError(f"{quoted(text)} cannot be the header's line: give its number, or 0 for none.")


def _is_text_encoding(name: str) -> bool:
    try:
        "a".encode(name)
        # Python also has codecs that rewrite text, and could make characters out of backslashes.
        return not re.search("escape|idna|punycode|utf-7", codecs.lookup(name).name)
    except (LookupError, ValueError):
        return False
