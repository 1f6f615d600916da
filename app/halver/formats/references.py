"""A row as a publication, whichever database it came from."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from halver.formats.table import Cell, cell_text, is_blank
from halver.formats.vocabulary import key

# What databases and reference managers call each field, the surest name first.
_NAMES = {
    "title": "title articletitle documenttitle primarytitle titleprimary itemtitle ti t1 titel "
    "titre título",
    "abstract": "abstract abstractnote ab n2",
    "authors": "authors author authornames authorfullnames firstauthors authors,primary au a1 "
    "autoren auteurs autores",
    "year": "year publicationyear pubyear yearpublished py y1 jahr année año publicationdate "
    "dateofpublication pubdate",
    "doi": "doi itemdoi digitalobjectidentifier do di doilink doiurl",
    "pmid": "pmid pubmedid medlinepmid",
    "journal": "journal journalname journal/book sourcetitle publicationtitle secondarytitle "
    "periodicalfull jt so",
    "volume": "volume",
    "issue": "issue",
    "pages": "pages startpage pagestart",
    "last_page": "endpage pageend",
    "keywords": "keywords authorkeywords",
    "url": "url link",
    "citation": "citation source",
}
# Tags mean other things in each format: IS is PubMed's ISSN, and SO its whole citation line.
# So these count only beside the tag that starts a record of RIS, PubMed or Web of Science.
_TAGS = {
    "TY": {"journal": "T2 JF JO JA", "volume": "VL", "issue": "IS", "pages": "SP"}
    | {"last_page": "EP", "keywords": "KW", "url": "UR"},
    "PMID": {"journal": "JT TA", "volume": "VI", "issue": "IP", "pages": "PG", "keywords": "OT MH"},
    "PT": {"journal": "SO", "volume": "VL", "issue": "IS", "pages": "BP AR", "last_page": "EP"}
    | {"keywords": "DE ID", "pmid": "PM"},
}
# The CSV files of PubMed and Embase have these fields only in a line such as
# "Field Notes. 2021 Feb;63(2):100-9. doi: …" or "Field Notes (2021) 63:2 (100-109). Date …".
_CITATION_LINES = [
    re.compile(
        r"(?P<journal>.{1,300}?)\. (?P<year>\d{4})[\w -]{0,20};(?P<volume>[^(:.]{0,30})"
        r"(\((?P<issue>.{1,30}?)\))?(:(?P<pages>[^.]{1,40}))?\."
    ),
    re.compile(
        r"(?P<journal>.{1,300}?) \((?P<year>\d{4})\)( (?P<volume>\w{1,9})(:(?P<issue>[\w-]+))?)?"
        r"[^(]{0,60}?( \((?P<pages>[\w-]+)\))?\. Date of Publication"
    ),
]
_DOI = re.compile(r"\b10\.\d{4,9}(?:\.\d+)*/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_PAGE_RANGE = re.compile(r"([A-Za-z]*\d+) ?[-–] ?([A-Za-z]*\d+)")
_ENDS_IN_INITIALS = re.compile(r"\S ([A-Z][.-]{0,2}){1,5}( Jr\.?)?$")
_MARKUP = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|inf|scp|italic|bold)>", re.IGNORECASE)


@dataclass(frozen=True)
class Publication:
    """A field that the row lacks is empty."""

    title: str
    abstract: str
    authors: list[str]
    year: str
    journal: str
    volume: str
    issue: str
    pages: str
    """The first page, if there is a last one."""
    last_page: str
    doi: str
    pmid: str
    keywords: list[str]
    url: str
    columns: Mapping[str, str]
    """The column that each field was taken from."""


@dataclass(frozen=True)
class Reference:
    """Spelled for comparing, not for showing. A part that the row lacks is empty."""

    doi: str
    title: str
    year: str


def publication_of(cells: Mapping[str, Cell]) -> Publication:
    """Goes by the row's filled cells, since each of a project's files has its own columns."""
    columns = reference_columns(c for c, cell in cells.items() if not is_blank(cell_text(cell)))
    values = {field: cells[column] for field, column in columns.items()}
    text = _citation_fields(cell_text(values.get("citation")))
    text |= {field: cell_text(value) for field, value in values.items()}
    # Without a journal, "issue" or "volume" is likely about something else.
    journal, volume, issue, pages, last_page = (
        text.get(field, "") if "journal" in text else ""
        for field in ("journal", "volume", "issue", "pages", "last_page")
    )
    if not last_page:
        pages, last_page = _page_range(pages)
    return Publication(
        title=text.get("title", ""),
        abstract=text.get("abstract", ""),
        authors=_authors(values.get("authors")),
        year=year_in(text.get("year", "")),
        journal=journal,
        volume=volume,
        issue=issue,
        pages=pages,
        last_page=last_page,
        doi=doi_in(text.get("doi", "")),
        pmid=text.get("pmid", ""),
        keywords=_items(values.get("keywords")),
        url=text.get("url", ""),
        columns=columns,
    )


def reference_of(cells: Mapping[str, Cell]) -> Reference | None:
    """None unless the row has a DOI, or a title in a table with a column for a DOI or a year."""
    found = publication_of(cells)
    title = _plain(found.title)
    if found.doi or (title and reference_columns(cells).keys() & {"doi", "year"}):
        return Reference(found.doi.lower(), title, found.year)
    return None


def holds_references(columns: Iterable[str]) -> bool:
    """A title and a year are not enough: reviews of films have them too."""
    fields = reference_columns(columns).keys()
    return "title" in fields and bool(fields & {"doi", "abstract", "journal"})


def reference_columns(columns: Iterable[str]) -> Mapping[str, str]:
    """The column that holds each field, such as `{"year": "Publication Year"}`."""
    return _reference_columns(tuple(columns))


def doi_in(text: str) -> str:
    """The DOI without the link or the full stop around it."""
    found = _DOI.search(unquote(text) if "://" in text else text)
    return found[0].rstrip(".,;") if found else ""


def year_in(text: str) -> str:
    found = _YEAR.search(text)
    return found[0] if found else ""


@lru_cache(maxsize=256)
def _reference_columns(columns: tuple[str, ...]) -> Mapping[str, str]:
    by_key = {key(column): column for column in reversed(columns)}
    tags = next((tags for start, tags in _TAGS.items() if start in columns), {})
    found = {
        field: [tag for tag in tags.get(field, "").split() if tag in columns]
        + [by_key[name] for name in names.split() if name in by_key]
        for field, names in _NAMES.items()
    }
    return {field: candidates[0] for field, candidates in found.items() if candidates}


def _citation_fields(line: str) -> dict[str, str]:
    for pattern in _CITATION_LINES:
        if found := pattern.match(line):
            return found.groupdict("")
    return {}


def _page_range(pages: str) -> tuple[str, str]:
    found = _PAGE_RANGE.fullmatch(pages.strip())
    if not found:
        return pages, ""
    first, last = found.groups()
    # PubMed writes 349-369 as 349-69.
    return first, first[: -len(last)] + last if last.isdigit() else last


def _authors(cell: Cell) -> list[str]:
    """Commas part "Li B, Roy C", but not "Li, B."."""
    names = _items(cell)
    parts = names[0].split(", ") if len(names) == 1 else []
    return parts if parts and all(map(_ENDS_IN_INITIALS.search, parts[:2])) else names


def _items(cell: Cell) -> list[str]:
    items = map(cell_text, cell) if isinstance(cell, list) else re.split("[;\n]", cell_text(cell))
    return [item.strip() for item in items if not is_blank(item)]


def _plain(title: str) -> str:
    """Lower-case words without accents, markup or punctuation, in which databases differ."""
    letters = unicodedata.normalize("NFKD", _MARKUP.sub("", html.unescape(title)).casefold())
    # Only Latin accents: in other scripts, marks tell words apart.
    bare = re.sub("[\u0300-\u036f]", "", letters)
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()
    )
