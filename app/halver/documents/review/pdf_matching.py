"""Which record a PDF is of, by the DOI or title in its name or on its first page."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]+")
_COPY_MARK = re.compile(r"( \(\d+\))?\.pdf$", re.IGNORECASE)
# In letters. A shorter title, such as "Aspirin in stroke", turns up in other papers too.
_TELLING_TITLE = 25
_TOP_OF_PAGE = 1500


class Candidate(NamedTuple):
    record: int
    title: str
    doi: str


class PdfMatch(NamedTuple):
    record: int | None
    """None unless every sign points to this one."""
    possible: set[int]


class PdfMatcher:
    def __init__(self, candidates: Iterable[Candidate]) -> None:
        """A record comes once for each of its rows."""
        rows = list(candidates)
        self._titles = [(row.record, title) for row in rows if (title := _letters(row.title))]
        self._dois = [(row.record, row.doi.casefold()) for row in rows if row.doi]
        self._doi_words = [(record, _words(doi)) for record, doi in self._dois]

    def match(self, file_name: str, first_page: str) -> PdfMatch:
        name = unquote(_COPY_MARK.sub("", file_name))
        # The first DOI on a page is the paper's own. Others are of papers that it cites.
        printed = _DOI.search(first_page.casefold())
        own = {printed[0].rstrip(".,;:"), printed[0].rstrip(".,;:)]")} if printed else set()
        by_name = self._by_doi_in_name(name)
        by_doi = {record for record, doi in self._dois if doi in own}
        by_title = self._by_title(_letters(first_page)[:_TOP_OF_PAGE])
        signs = [each for each in (by_name, self._by_title_in_name(name), by_doi, by_title) if each]
        agreed = set.intersection(*signs) if signs else set()
        if len(agreed) != 1:
            return PdfMatch(None, agreed or set().union(*signs))
        [record] = agreed
        # A comment or an erratum quotes the paper's title, but has a DOI of its own.
        has_doi = any(each == record for each, _ in self._dois)
        is_other = own and has_doi and not (by_doi or by_name)
        return PdfMatch(None if is_other else record, agreed)

    def _by_doi_in_name(self, name: str) -> set[int]:
        """A name cannot hold the slash, so any mark will do between the DOI's parts."""
        words = f" {_words(name)}"
        return {record for record, doi in self._doi_words if words.endswith(f" {doi}")}

    def _by_title_in_name(self, name: str) -> set[int]:
        """Zotero's names are "Author - 2020 - Title", with a long title cut short."""
        last = _letters(re.split(r" - \d{4} - ", name)[-1])
        whole = {record for record, title in self._titles if title == last}
        is_telling = len(last) >= _TELLING_TITLE
        begun = {record for record, title in self._titles if is_telling and title.startswith(last)}
        return begun or whole or self._by_title(_letters(name))

    def _by_title(self, letters: str) -> set[int]:
        """A title that is only a part of another one there does not count."""
        found = [(r, t) for r, t in self._titles if len(t) >= _TELLING_TITLE and t in letters]
        return {r for r, t in found if not any(t != other and t in other for _, other in found)}


def _words(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).casefold()
    return " ".join(re.findall(r"[^\W_]+", plain))


def _letters(text: str) -> str:
    """So that line breaks, hyphens, accents and ligatures make no difference."""
    return _words(text).replace(" ", "")
