"""A row as a reference, whichever database it came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, unquote

from halver.formats.table import Cell, cell_text, is_blank, storable
from halver.formats.vocabulary import (
    ABSTRACTS,
    BODIES,
    LIKELY_BODIES,
    key,
    says_no_abstract,
    unwrapped,
    words,
)

# What databases and reference managers call each field, the surest name first.
_NAMES = {
    "title": "title articletitle documenttitle primarytitle titleprimary itemtitle ti t1 titel "
    "titre título displayname",
    "abstract": "abstract abstractnote abstracttext ab n2",
    "authors": "authors author authornames authorfullnames firstauthors authors,primary au a1 "
    "autoren auteurs autores authorships authorshipsauthordisplayname authorstring contributors",
    "year": "year publicationyear pubyear publishedyear yearpublished py y1 jahr année año "
    "publicationdate dateofpublication pubdate issueddateparts",
    "doi": "doi itemdoi digitalobjectidentifier do di doilink doiurl externalidsdoi",
    "pmid": "pmid pubmedid medlinepmid idspmid externalidspubmed",
    "journal": "journal journalname journaltitle journal/book sourcetitle publicationtitle "
    "secondarytitle periodicalfull containertitle primarylocationsourcedisplayname pubtitle "
    "journalinfojournaltitle jt so booktitle",
    "volume": "volume journalvolume journalinfovolume bibliovolume",
    "issue": "issue journalissue journalinfoissue biblioissue number",
    "first_page": "pages pagination startpage pagestart firstpage bibliofirstpage journalpages",
    "last_page": "endpage pageend lastpage bibliolastpage",
    "keywords": "authorkeywords keywords keywordsdisplayname indexkeywords meshterms",
    "url": "url link",
    "citation": "citation source",
}
# Tags mean other things in each format: IS is PubMed's ISSN, and SO its whole citation line.
# So these count only beside the tag that starts a record of RIS, PubMed or Web of Science.
_TAGS = {
    "TY": {"journal": "T2 JF JO JA J2", "volume": "VL", "issue": "IS", "first_page": "SP"}
    | {"last_page": "EP", "keywords": "KW", "url": "UR"},
    "PMID": {"journal": "JT TA", "volume": "VI", "issue": "IP", "first_page": "PG"}
    | {"keywords": "OT MH"},
    "PT": {"journal": "SO", "volume": "VL", "issue": "IS", "first_page": "BP AR"}
    | {"last_page": "EP", "keywords": "DE ID", "pmid": "PM"},
}
# The CSV files of PubMed and Embase have these fields only in a line such as
# "Field Notes. 2021 Feb;63(2):100-9. doi: …" or "Field Notes (2021) 63:2 (100-109). Date …".
_CITATION_LINES = [
    re.compile(
        r"(?P<journal>.{1,300}?)\. (?P<year>\d{4})[\w -]{0,20};(?P<volume>[^(:.]{0,30})"
        r"(\((?P<issue>.{1,30}?)\))?(:(?P<first_page>[^.]{1,40}))?\."
    ),
    re.compile(
        r"(?P<journal>.{1,300}?) \((?P<year>\d{4})\)( (?P<volume>\w{1,9})(:(?P<issue>[\w-]+))?)?"
        r"[^(]{0,60}?( \((?P<first_page>[\w-]+)\))?\. Date of Publication"
    ),
]
_AS_ABSTRACT = BODIES | {"summary", "description", "snippet", "article"}
_DOI = re.compile(r"\b10\.\d{4,9}(?:\.\d+)*/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_PAGE_RANGE = re.compile(r"([A-Za-z]*\d+) ?[-–]+ ?([A-Za-z]*\d+)")
_ENDS_IN_INITIALS = re.compile(r"\S ([A-Z][.-]{0,2}){1,5}( Jr\.?)?$")
_QUOTED = re.compile(r"""(['"])(.{0,500}?)\1(?=, ?['"]|\]$)""")
_PMID = re.compile(
    r"(?:PMID:? *|MEDLINE:|https?://\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/)?"
    r"([1-9][0-9]{0,8})(?:\.0|/)?"
)
_PMID_TAGS = {"Scopus": "C2", "Embase": "C5"}
_FROM_PUBMED = re.compile("pubmed|medline|nlm", re.IGNORECASE)
# Screening tools keep decisions among the keywords, where annotators must not see them.
OWN_KEYWORD = re.compile(r"Halver [\w-]+( reason)?: ")
_DECISION_KEYWORD = re.compile(f"{OWN_KEYWORD.pattern}|ASReview_|RAYYAN-")


@dataclass(frozen=True)
class Reference:
    """A field that the row lacks is empty."""

    title: str
    abstract: str
    authors: list[str]
    year: str
    journal: str
    volume: str
    issue: str
    first_page: str
    last_page: str
    doi: str
    pmid: str
    keywords: list[str]
    url: str
    columns: Mapping[str, str]
    """The column that each field was taken from."""

    @property
    def pages(self) -> str:
        pages = "–".join(dict.fromkeys(filter(None, [self.first_page, self.last_page])))
        return pages if re.search(r"\d|^[ivxl–]+$", pages) else ""  # not "No Pagination"

    @property
    def place(self) -> str:
        """Where in the journal: `63(2): 100–109`."""
        number = self.volume + (self.issue and f"({self.issue})")
        return ": ".join(filter(None, [number, self.pages]))

    @property
    def doi_link(self) -> str:
        return self.doi and f"https://doi.org/{quote(storable(self.doi))}"

    @property
    def pmid_link(self) -> str:
        return self.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"


def reference_of(cells: Mapping[str, Cell]) -> Reference | None:
    """None for a row of any other table, and for one with neither a title nor a DOI."""
    if not (holds_references(cells) or "doi" in reference_columns(cells)):
        return None
    found = fields_of(cells)
    return found if found.title or found.doi else None


def fields_of(cells: Mapping[str, Cell]) -> Reference:
    """What any row has of a reference. Of two columns for a field, a filled one counts."""
    columns = {}
    for field, candidates in _candidates(tuple(cells)).items():
        if column := next((c for c in candidates if not is_blank(_text(cells[c]))), None):
            columns[field] = column
    values = {field: cells[column] for field, column in columns.items()}
    text = _citation_fields(cell_text(values.get("citation")))
    text |= {field: _text(value) for field, value in values.items()}
    # Without a journal, "issue" or "volume" is likely about something else.
    journal, volume, issue, first_page, last_page = (
        text.get(field, "") if "journal" in text else ""
        for field in ("journal", "volume", "issue", "first_page", "last_page")
    )
    first_page, last_of_range = _page_range(first_page)
    abstract = text.get("abstract", "")
    return Reference(
        title=text.get("title", ""),
        abstract="" if says_no_abstract(abstract) else abstract,
        authors=_authors(values.get("authors")),
        year=year_in(text.get("year", "")),
        journal=journal,
        volume=volume,
        issue=issue,
        first_page=first_page,
        last_page=last_page or last_of_range,
        doi=doi_in(text.get("doi", "")),
        pmid=_pmid(text.get("pmid", ""), text.get("url", ""), cells),
        keywords=[k for k in _items(values.get("keywords")) if not _DECISION_KEYWORD.match(k)],
        url=text.get("url", ""),
        columns=columns,
    )


def holds_references(columns: Iterable[str]) -> bool:
    """A title and a year are not enough: reviews of films have them too."""
    return _holds_references(tuple(columns))


def reference_columns(columns: Iterable[str]) -> Mapping[str, str]:
    """The column that holds each field, such as `{"year": "Publication Year"}`."""
    return {field: found[0] for field, found in _candidates(tuple(columns)).items()}


def abstract_columns(columns: Sequence[str]) -> list[str]:
    """In a table of references, the only ones that may be read under the title."""
    named = reference_columns(columns).get("abstract")
    return [c for c in columns if c == named or key(c) in _AS_ABSTRACT or ABSTRACTS & {*words(c)}]


def doi_in(text: str) -> str:
    """The DOI without the link or the full stop around it."""
    found = _DOI.search(unquote(text) if "://" in text else text)
    return found[0].rstrip(".,;") if found else ""


def year_in(text: str) -> str:
    found = _YEAR.search(text)
    return found[0] if found else ""


@lru_cache(maxsize=256)
def _holds_references(columns: tuple[str, ...]) -> bool:
    fields = _candidates(columns).keys()
    has_text = any((BODIES | LIKELY_BODIES) & {key(column), *words(column)} for column in columns)
    is_list = fields >= {"authors", "keywords"} and not has_text
    return "title" in fields and (is_list or bool(fields & {"doi", "pmid", "abstract", "journal"}))


@lru_cache(maxsize=256)
def _candidates(columns: tuple[str, ...]) -> Mapping[str, list[str]]:
    by_key = {key(name): column for column, name in reversed(unwrapped(columns).items())}
    tags = next((tags for start, tags in _TAGS.items() if start in columns), {})
    if "PMID" in columns and "TY" not in columns:
        by_key.pop("so", None)
    found = {
        field: [tag for tag in tags.get(field, "").split() if tag in columns]
        + [by_key[name] for name in names.split() if name in by_key]
        for field, names in _NAMES.items()
    }
    return {field: candidates for field, candidates in found.items() if candidates}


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


def _pmid(given: str, url: str, cells: Mapping[str, Cell]) -> str:
    """RIS has no tag for it. An accession number is one only where PubMed is named beside it."""
    places = [given, *(link for link in url.split() if "://" in link)]
    if "TY" in cells:
        database = " ".join(cell_text(cells.get(tag)) for tag in ("DB", "DP"))
        number = cell_text(cells.get("AN"))
        if _FROM_PUBMED.search(f"{database} {number}"):
            places.append(number)
        # Where Scopus and Embase put it.
        places += [cell_text(cells.get(t)) for n, t in _PMID_TAGS.items() if n in database]
    return next((found[1] for place in places if (found := _PMID.fullmatch(place.strip()))), "")


def _authors(cell: Cell) -> list[str]:
    """Commas part "Li B, Roy C", but not "Li, B."."""
    names = _items(cell)
    if len(names) != 1:
        return names
    parts = names[0].split(", ")
    if all(map(_ENDS_IN_INITIALS.search, parts[:2])):
        return parts
    parts = names[0].split(" and ")
    return parts if all("," in part for part in parts) else names


def _items(cell: Cell) -> list[str]:
    if isinstance(cell, str) and cell.startswith(("['", '["')) and cell.endswith("]"):
        cell = [found[2] for found in _QUOTED.finditer(cell)]  # a list, as pandas saves it
    items = map(_text, cell) if isinstance(cell, list) else re.split("[;\n]", _text(cell))
    return [item.strip() for item in items if not is_blank(item)]


def _text(cell: Cell) -> str:
    """The databases that answer in JSON wrap a title in a list, and a name in an object."""
    if isinstance(cell, list):
        return "; ".join(map(_text, cell))
    if isinstance(cell, dict):
        named = (cell.get(name) for name in ("author", "display_name", "name", "literal"))
        parts = (_text(cell[part]) for part in ("family", "given") if cell.get(part))
        return _text(next(filter(None, named), None)) or ", ".join(parts)
    return cell_text(cell)
