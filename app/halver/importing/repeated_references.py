"""Finds the references that a project has from another database already."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.formats.references import reference_columns, reference_of
from halver.formats.table import Table
from halver.importing.opened import OpenedFile
from halver.store.documents import Document, RemovedRow
from halver.store.projects import Project
from halver.store.sources import Likeness, Merge

_SHORTEST_TITLE = 20  # in bytes. "Editorial" and "Author's reply" name no one publication.
_END = 20  # a slip in a title leaves its start or its end whole
_MOST_COMPARED = 20
_NEARLY_THE_SAME, _ALIKE = 0.95, 0.6
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")


class _Record(NamedTuple):
    position: int
    doi: str
    title: str
    year: str


def find(
    session: Session, project: Project, files: Sequence[OpenedFile], copies: Mapping[int, int]
) -> list[Merge]:
    """An offer for each unpublished row that seems to repeat an earlier one."""
    if not any(_is_bibliography(file.table) for file in files):
        return []
    index, offers = _Index(), []
    for record in _records(session, project):
        if record.position >= project.document_count and (match := index.match(record)):
            # An exact copy gets an offer too, in case a shown column later tells the two apart.
            earlier = copies.get(record.position, match[0])
            offers.append(
                Merge(
                    project_id=project.id,
                    position=record.position,
                    earlier_position=earlier,
                    likeness=match[1],
                )
            )
        index.add(record)
    return offers


def _is_bibliography(table: Table) -> bool:
    """Film reviews have a title and a year too."""
    fields = reference_columns(table.columns).keys()
    return bool(fields & {"doi", "abstract", "journal", "authors"})


def _records(session: Session, project: Project) -> Iterator[_Record]:
    query = select(Document.position, Document.cells).filter_by(project_id=project.id)
    gone = select(RemovedRow).filter_by(project_id=project.id, position=Document.position)
    query = query.where(Document.text != "", ~gone.exists()).order_by(Document.position)
    for position, cells in session.execute(query.execution_options(yield_per=500)):
        if reference := reference_of(cells):
            yield _Record(position, reference.doi.lower(), plain(reference.title), reference.year)


class _Index:
    def __init__(self) -> None:
        self._by_doi: dict[str, list[_Record]] = defaultdict(list)
        self._by_title: dict[int, list[_Record]] = defaultdict(list)

    def add(self, record: _Record) -> None:
        lists = [self._by_title[key] for key in _title_keys(record.title)]
        for records in [*lists, self._by_doi[record.doi]] if record.doi else lists:
            if len(records) < _MOST_COMPARED:
                records.append(record)

    def match(self, record: _Record) -> tuple[int, Likeness] | None:
        same_doi = self._by_doi.get(record.doi, [])
        for other in same_doi:
            if not (record.title and other.title) or _are_close(record.title, other.title, _ALIKE):
                return other.position, Likeness.DOI
        for key in _title_keys(record.title):
            for other in self._by_title.get(key, []):
                if _are_the_same(record, other):
                    return other.position, Likeness.TITLE
        return (same_doi[0].position, Likeness.DOI_ALONE) if same_doi else None


def _title_keys(title: str) -> list[int]:
    letters = title.replace(" ", "")
    if len(letters.encode(errors="replace")) < _SHORTEST_TITLE:
        return []
    return list(dict.fromkeys(map(hash, [letters, letters[:_END], letters[-_END:]])))


def _are_the_same(one: _Record, other: _Record) -> bool:
    """A paper may come out online in one year, and in print in the next."""
    if one.doi and other.doi and one.doi != other.doi:
        return False
    if one.year and other.year and abs(int(one.year) - int(other.year)) > 1:
        return False
    is_same_part = _NUMBER.findall(one.title) == _NUMBER.findall(other.title)
    return is_same_part and _are_close(one.title, other.title, _NEARLY_THE_SAME)


def _are_close(one: str, other: str, least: float) -> bool:
    if one == other:
        return True
    if 2 * min(len(one), len(other)) < least * (len(one) + len(other)):
        return False
    matcher = SequenceMatcher(None, one[:400], other[:400], autojunk=False)
    return matcher.quick_ratio() >= least and matcher.ratio() >= least


def plain(title: str) -> str:
    """Lower-case words without accents, markup or punctuation, in which databases differ."""
    bare = re.sub(r"</?\w+>", "", html.unescape(title)).casefold()
    # Only Latin accents: in other scripts, marks tell words apart.
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", bare))
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()
    )
