"""Pages of records, as a program saves an API's answers one after another."""

from collections.abc import Iterator
from itertools import chain, islice

from halver.formats.table import Cell, cell_text
from halver.formats.vocabulary import is_known, key

Numbered = Iterator[tuple[int, Cell]]

_USUAL_LISTS = frozenset(
    "data results items records statuses hits docs children tweets posts value rows".split()  # noqa: SIM905
)
_PAGING_WORDS = ("next", "page", "paging", "pagination", "cursor", "offset", "hasmore", "total")
_ANSWER_WORDS = (*_PAGING_WORDS, "meta", "count", "status", "kind", "object", "took", "success")
_FIRST_RECORDS = 20
_DEEPEST = 3


def without_pages(records: Numbered) -> Numbered:
    """The records of the pages, if the file consists of pages, and else those given."""
    first = list(islice(records, _FIRST_RECORDS))
    is_paged = all(isinstance(r, dict) and not _is_document(r) for _, r in first)
    paths = (_list_in(record) for _, record in first if is_paged)
    if (path := next(filter(None, paths), None)) is None:
        yield from chain(first, records)
        return
    for line, page in chain(first, records):
        found = page
        for name in path:
            found = found.get(name) if isinstance(found, dict) else None
        if found is not None:
            yield from ((line, each) for each in (found if isinstance(found, list) else [found]))
        elif not isinstance(page, dict) or _is_document(page):  # and not just an empty last page
            yield line, page


def _is_document(record: dict[str, Cell]) -> bool:
    """With an id or a text of its own, such as a post with its list of replies."""
    values = ((name, v) for name, v in record.items() if not isinstance(v, dict | list | None))
    return any(is_known(name) or key(name) == "label" or _is_prose(v) for name, v in values)


def _is_prose(value: Cell) -> bool:
    return isinstance(value, str) and value.count(" ") >= 8


def _list_in(page: Cell) -> tuple[str, ...] | None:
    """A list under a usual name, or else the largest beside a sign of paging."""
    own = page if isinstance(page, dict) else {}
    has_own_values = any(isinstance(value, str | int) for value in own.values())
    if has_own_values and not any(key(name).startswith(_ANSWER_WORDS) for name in own):
        return None  # such as a person with their posts
    lists = list(_lists(page, ()))
    usual = [path for path, _, _ in lists if path[-1].lower() in _USUAL_LISTS]
    paged = {path: size for path, size, is_paged in lists if is_paged}
    return min(usual, key=len, default=None) or max(paged, key=paged.__getitem__, default=None)


def _lists(
    value: Cell, path: tuple[str, ...], is_paged: bool = False
) -> Iterator[tuple[tuple[str, ...], int, bool]]:
    if not isinstance(value, dict) or len(path) == _DEEPEST or _is_document(value):
        return
    is_paged |= any(key(name).startswith(_PAGING_WORDS) for name in value)
    for name, item in value.items():
        if isinstance(item, list) and item and all(isinstance(each, dict) for each in item):
            yield (*path, name), len(cell_text(item)), is_paged
        yield from _lists(item, (*path, name), is_paged)
