"""Finds the references that a project has from another database already."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.formats.references import matching
from halver.formats.references.fields import fields_of, holds_references, reference_columns
from halver.formats.references.matching import Comparable
from halver.importing.opened import OpenedFile
from halver.store.documents import Document, RemovedRow
from halver.store.projects import Project
from halver.store.sources import Likeness, Merge

_END = 20  # a slip in a title leaves its start or its end whole
_TELLING_TITLE = 45  # in bytes
_MOST_COMPARED = 20
_NEARLY_THE_SAME, _ALIKE = 95, 60
_SUREST_FIRST = list(Likeness)


def find(
    session: Session, project: Project, files: Sequence[OpenedFile], copies: Mapping[int, int]
) -> list[Merge]:
    """An offer for each unpublished row that seems to repeat an earlier one."""
    if not any(map(_is_bibliography, [project.columns, *(file.table.columns for file in files)])):
        return []
    index, offers = RepeatFinder(), []
    for position, reference in _references(session, project):
        if position >= project.document_count and (match := index.match(reference)):
            # An exact copy gets an offer too, in case one of the two texts changes later.
            earlier = copies.get(position, match[0])
            offers.append(
                Merge(
                    project_id=project.id,
                    position=position,
                    earlier_position=earlier,
                    likeness=match[1],
                )
            )
        index.add(position, reference)
    return offers


def _is_bibliography(columns: Sequence[str]) -> bool:
    """Film reviews have a title and a year too, and news a title and an author."""
    fields = reference_columns(columns).keys()
    return holds_references(columns) or "doi" in fields or fields >= {"title", "authors", "year"}


def _references(session: Session, project: Project) -> Iterator[tuple[int, Comparable]]:
    query = select(Document.position, Document.cells).filter_by(project_id=project.id)
    gone = select(RemovedRow).filter_by(project_id=project.id, position=Document.position)
    query = query.where(Document.text != "", ~gone.exists()).order_by(Document.position)
    for position, cells in session.execute(query.execution_options(yield_per=500)):
        found = fields_of(cells)
        if found.title or found.doi:
            yield position, matching.comparable(found)


class RepeatFinder:
    """Compares a reference only with the few that share a key with it."""

    def __init__(self) -> None:
        self._references: dict[int, Comparable] = {}
        self._by_key: dict[int, list[int]] = defaultdict(list)

    def add(self, position: int, reference: Comparable) -> None:
        self._references[position] = reference
        for key in _keys(reference):
            if len(positions := self._by_key[key]) < _MOST_COMPARED:
                positions.append(position)

    def match(self, reference: Comparable) -> tuple[int, Likeness] | None:
        """The earliest of those that it most surely repeats."""
        near = {position for key in _keys(reference) for position in self._by_key.get(key, ())}
        found = [
            (position, likeness)
            for position in sorted(near)
            if (likeness := _likeness(reference, self._references[position]))
        ]
        return min(found, key=lambda pair: _SUREST_FIRST.index(pair[1]), default=None)


def _keys(reference: Comparable) -> set[int]:
    keys = [reference.doi, reference.pmid, *reference.beginnings]
    if matching.names_one_work(title := reference.title):
        letters = title.replace(" ", "")
        keys += [title, f"<{letters[:_END]}", f"{letters[-_END:]}>"]
    elif reference.abstract:
        keys.append(title + reference.abstract[:_END])
    return {hash(key) for key in keys if key}


def _likeness(one: Comparable, other: Comparable) -> Likeness | None:
    has_subtitle = matching.adds_subtitle(one, other) or matching.adds_subtitle(other, one)
    if (one.doi and one.doi == other.doi) or (one.pmid and one.pmid == other.pmid):
        is_alike = has_subtitle or matching.have_like_titles(one, other, _ALIKE)
        return Likeness.DOI if is_alike or not (one.title and other.title) else Likeness.DOI_ALONE
    is_near = matching.have_like_titles(one, other, _NEARLY_THE_SAME)
    if not (has_subtitle or is_near) or matching.are_told_apart(one, other):
        return None
    has_same_abstract = matching.have_one_abstract(one, other)
    # "Treating fibromyalgia" is the title of many papers.
    is_telling = min(len(each.title.encode()) for each in (one, other)) >= _TELLING_TITLE
    is_telling |= bool((one.authors and other.authors) or (one.year and other.year))
    if not (is_near and matching.are_the_same_part(one, other)):
        if has_subtitle and has_same_abstract:
            return Likeness.TITLE
        is_open = has_subtitle and has_same_abstract is None
        return Likeness.SUBTITLE if is_open and is_telling else None
    if has_same_abstract:
        return Likeness.TITLE
    if not matching.names_one_work(one.title):
        return None
    if has_same_abstract is None:
        return Likeness.TITLE if is_telling else Likeness.TITLE_ALONE
    is_equal = one.title.replace(" ", "") == other.title.replace(" ", "")
    return Likeness.TITLE_ALONE if is_equal else None
