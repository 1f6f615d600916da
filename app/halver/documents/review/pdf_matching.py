"""Which record a PDF is of, by the DOI or title in its name or on its first page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from halver.formats.references.matching import plain

_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]+")
_COPY_MARK = re.compile(r"( \(\d+\))?\.pdf$", re.IGNORECASE)
# In letters. A shorter title, such as "Aspirin in stroke", turns up in other papers too.
_TELLING_TITLE = 25
_TOP_OF_PAGE = 1500
_BEFORE_TITLE = 400
_NOTICE = re.compile("correction|erratum|corrigendum|retraction|comment|reply")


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
        self._titles_of: dict[int, list[str]] = defaultdict(list)
        self._titles_by_start: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._dois: dict[str, set[int]] = defaultdict(set)
        self._doi_words: dict[str, set[int]] = defaultdict(set)
        for record, written, doi in candidates:
            if title := _letters(written):
                self._titles_of[record].append(title)
                self._titles_by_start[title[:_TELLING_TITLE]].append((record, title))
            if doi:
                self._dois[doi.casefold()].add(record)
                self._doi_words[plain(doi.casefold())].add(record)
        self._with_doi = _records(self._dois, self._dois)

    def match(self, file_name: str, first_page: str) -> PdfMatch:
        name = unquote(_COPY_MARK.sub("", file_name))
        printed = {doi.rstrip(".,;:") for doi in _DOI.findall(first_page.casefold())}
        spellings = printed | {doi.rstrip(".,;:)]") for doi in printed}
        top = _letters(first_page)[:_TOP_OF_PAGE]
        by_name, by_title_in_name = self._by_doi_in_name(name), self._by_title_in_name(name)
        by_doi = _records(self._dois, spellings)
        signs = [each for each in (by_name, by_title_in_name, by_doi, self._by_title(top)) if each]
        agreed = set.intersection(*signs) if signs else set()
        if len(agreed) != 1:
            return PdfMatch(None, agreed or set().union(*signs))
        [record] = agreed
        if by_name:
            return PdfMatch(record, agreed)
        # Errata and comments quote a paper's title, and other papers cite its DOI.
        above = self._above_title(record, top)
        is_notice = above is not None and _NOTICE.search(above)
        has_other_doi = printed and not by_doi and record in self._with_doi
        is_headed = by_title_in_name or (above is not None and len(above) <= _BEFORE_TITLE)
        may_be_cited = len(printed) > 1 and not is_headed
        return PdfMatch(None if is_notice or has_other_doi or may_be_cited else record, agreed)

    def _above_title(self, record: int, letters: str) -> str | None:
        places = [letters.find(title) for title in self._titles_of.get(record, ())]
        return letters[: min(found)] if (found := [at for at in places if at >= 0]) else None

    def _by_doi_in_name(self, name: str) -> set[int]:
        """A name cannot hold the slash, so any mark will do between the DOI's parts."""
        words = plain(name).split(" ")
        return _records(self._doi_words, (" ".join(words[at:]) for at in range(len(words))))

    def _by_title_in_name(self, name: str) -> set[int]:
        """Zotero's names are "Author - 2020 - Title", with a long title cut short."""
        last = _letters(re.split(r" - \d{4} - ", name)[-1])
        alike = self._titles_by_start.get(last[:_TELLING_TITLE], ())  # if it is short, only itself
        begun = {record for record, title in alike if title.startswith(last)}
        return begun or self._by_title(_letters(name))

    def _by_title(self, letters: str) -> set[int]:
        """A title that is only a part of another one there does not count."""
        found = {
            (record, title)
            for at in range(len(letters) - _TELLING_TITLE + 1)
            for record, title in self._titles_by_start.get(letters[at : at + _TELLING_TITLE], ())
            if letters.startswith(title, at)
        }
        return {r for r, t in found if not any(t != other and t in other for _, other in found)}


def _records(index: Mapping[str, set[int]], keys: Iterable[str]) -> set[int]:
    return {record for key in keys for record in index.get(key, ())}


def _letters(text: str) -> str:
    """So that line breaks, hyphens, accents and ligatures make no difference."""
    return plain(text).replace(" ", "")
