"""Split a BibTeX file into references, losing none.

Each entry goes to bibtexparser by itself and without its key, since databases repeat keys, leave
them out, and put commas and braces in them.
"""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser.model import DuplicateFieldKeyBlock, Entry
from bibtexparser.splitter import Splitter

from halver.formats.limits import check_cell_length
from halver.formats.references.latex import plain_text
from halver.formats.references.tagged import Citation
from halver.formats.signatures import CSV_ENDINGS
from halver.formats.source import Source

# It would log each broken entry, which the user is told of instead.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

FIELDS = {
    "title": ("title", "booktitle"),
    "abstract": ("abstract",),
    "authors": ("author", "authors"),
    "year": ("year", "date"),
    "doi": ("doi",),
}
_RIS_TYPES = {"article": "JOUR", "book": "BOOK", "incollection": "CHAP", "inbook": "CHAP"}
_RIS_TYPES |= {"inproceedings": "CONF", "conference": "CONF", "techreport": "RPRT"}
_RIS_TYPES |= {"phdthesis": "THES", "mastersthesis": "THES", "thesis": "THES"}
_NOT_LATEX = {"url", "file", "eprint"}

_NAME = r"[A-Za-z][\w .:()/+-]{0,60}+"
_ENTRY = r"@[ \t]*+\w++\s*+[{(]"
_OPENING = re.compile(rf'(?m)^[ \t]*+{_ENTRY}[^\r\n]{{0,300}}?\s*+{_NAME}\s*+=\s*+[{{"]')
# IEEE starts an entry right after the last one's brace.
_START = re.compile(rf"(?:^|(?<=\}}))[\s,\ufeff]{{0,40}}+(?={_ENTRY})")
_HEAD = re.compile(r"@[ \t]*(\w+)\s*([{(])")
_FIRST_FIELD = re.compile(rf'(?:^|[,\n])\s{{0,80}}+(?={_NAME}\s*+=\s*+[{{"\w])')
_FIELD_LINE = re.compile(rf'(?m)^[ \t]*+({_NAME})=[ \t]*+(?=[{{"]|\w+,?[ \t]*$)')
_PART = re.compile(r'(?s)\{.*\}|".*"|[\w:.-]+')
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in what was copied from a terminal
_BROKEN = (
    "Line {line} starts an entry with a missing or stray brace, quote or comma{count}; it was "
    "kept, but check it, and that the file is not cut short."
)


def is_bibtex(source: Source) -> bool:
    """Databases put a few lines of their own above the first entry, and people any comment."""
    head = re.sub("\r\n?", "\n", _COLOUR_CODE.sub("", source.head))
    if not (found := _OPENING.search(head)):
        return False
    above = re.sub(r"(?m)^[ \t]*+%.*", "", head[: found.start()]).strip()
    if source.extension in CSV_ENDINGS:
        return not above
    return source.extension in (".bib", ".bibtex") or above[:1] == "@" or above.count("\n") < 5


def bibtex_entries(source: Source) -> Iterator[Citation]:
    strings: dict[str, str] = {}
    for line, text in _blocks(source):
        if not (head := _HEAD.match(text)) or (kind := head[1].lower()) in ("comment", "preamble"):
            continue
        body = text[head.end() :]
        first = _FIRST_FIELD.search(body)
        key, body = (body[: first.start()], body[first.end() :]) if first else (body, "}")
        fields = _parsed(head[2], body)
        entry = Citation(line, warnings=[_BROKEN] if fields is None else [])
        pairs = [
            (n, _joined(v, strings)) for n, v in (_by_line(body) if fields is None else fields)
        ]
        if kind == "string":
            strings |= dict(pairs)
            continue
        for name, value in pairs:
            for each in _values(name, value):
                entry.add(name, each)
        entry.add("TY", _RIS_TYPES.get(kind, "GEN"))
        entry.add("citation_key", key.strip().strip(",}"))
        yield entry


def _blocks(source: Source) -> Iterator[tuple[int, str]]:
    """The text from each `@type{` to the next, with its line."""
    start, size, pieces = 1, 0, []
    for line, written in enumerate(source.lines(), 1):
        text = _COLOUR_CODE.sub("", written)
        is_comment = text.lstrip().startswith("%")
        first, *others = _START.split(text) if "@" in text and not is_comment else [text]
        pieces.append(first.rstrip("\r\n"))
        check_cell_length(size := size + len(first), f"Line {start}")
        for other in others:
            yield start, "\n".join(pieces)
            start, size, pieces = line, len(other), [other.rstrip("\r\n")]
    yield start, "\n".join(pieces)


def _parsed(bracket: str, body: str) -> list[tuple[str, str]] | None:
    """None if the entry is broken, or a stray brace ends it before its last field."""
    block, *after = Splitter(f"@entry{bracket}key,{body}").split().blocks
    entry = block.ignore_error_block if isinstance(block, DuplicateFieldKeyBlock) else block
    rest = re.sub(r"(?m)^[ \t]*+%.*", "", "\n".join(each.raw or "" for each in after))
    if not isinstance(entry, Entry) or "}" in rest or _FIELD_LINE.search(rest):
        return None
    fields = [(each.key.rpartition("\n")[2].strip(), str(each.value)) for each in entry.fields]
    if any(value[:1] == "{" and value[-1] not in '}"' and "#" not in value for _, value in fields):
        return None
    return [(name.lower(), value) for name, value in fields if not name.startswith("%")]


def _by_line(body: str) -> list[tuple[str, str]]:
    """Databases start each field on a line of its own."""
    inside, end, _ = body.rpartition("\n}")
    _, *parts = _FIELD_LINE.split(inside if end else body)
    values = (value.strip().lstrip('{"').rstrip('}", \t\n') for value in parts[1::2])
    return [(n.strip().lower(), f"{{{v}}}") for n, v in zip(parts[::2], values, strict=True)]


def _joined(value: str, strings: Mapping[str, str]) -> str:
    """Without its braces or quotes, and with `@string` names and `#` worked out."""
    parts = [part.strip() for part in value.split("#")]
    if not all(_PART.fullmatch(p) and p.count("{") == p.count("}") for p in parts):
        parts = [value]
    return "".join(p[1:-1] if p[:1] in '{"' else strings.get(p.lower(), p) for p in parts)


def _values(name: str, value: str) -> list[str]:
    value = " ".join(value.split())
    if name in _NOT_LATEX:
        return [value]
    if name == "doi":
        return [re.sub(r"[\\{}]", "", value)]
    if name in ("author", "editor"):
        # Braces keep "{Food and Drug Administration}" together.
        return list(map(plain_text, re.split(r"(?i) and (?![^{}]{0,200}+\})", value)))
    if name == "keywords" and ";" not in value:
        return list(map(plain_text, value.split(",")))
    return [plain_text(value)]
