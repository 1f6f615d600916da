"""Read a JSON array, an object that wraps one, or objects one after another."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from halver.errors import UserError
from halver.formats.json_files.cursor import Cursor
from halver.formats.json_files.keyed import keyed_records
from halver.formats.json_files.pages import without_pages
from halver.formats.json_files.records import table_of
from halver.formats.names import listing, quoted
from halver.formats.signatures import JSON_ENDINGS
from halver.formats.source import Source
from halver.formats.table import Cell, Guess, Table, cell_text, storable
from halver.formats.vocabulary import BODIES, EXPORT_ID, is_known, key

_OPENING = re.compile(
    r"""\s*+(
        \{\s*+"[^\r\n]*?"\s*+:
      | \[\s*+( \{\s*+["}] | \[\s*+["\d] | "(?:[^"\\]|\\.)*+"\s*+(,\s*+"|\]\s*+$) | \]\s*+$ )
    )""",
    re.VERBOSE,
)
_DEEPEST_WRAPPING = 4


def is_json(source: Source) -> bool:
    return source.extension in JSON_ENDINGS or bool(_OPENING.match(source.head))


def open_json(source: Source) -> Table:
    if source.options.sheet is None and (keyed := _keyed(source)):
        return table_of(lambda: ((1, record) for record in keyed))
    lists = _wrapped_lists(source)
    if not lists:
        return table_of(lambda: without_pages(_top_records(source)))
    chosen = source.options.sheet or lists[0]
    if chosen not in lists:
        raise UserError(f"The file has no list {quoted(chosen)}: its lists are {listing(lists)}.")

    def records() -> Iterator[tuple[int, Cell]]:
        for path, in_list, line, value in _leaves(Cursor(source.blocks())):
            if in_list and path == chosen:
                yield line, _as_record(value)

    table = table_of(lambda: without_pages(records()))
    others = [path for path in lists if path != chosen]
    note = f"The documents were taken from the list {quoted(chosen)}"
    note += f", and not from {listing(others, 5)}." if others else "."
    guess = Guess("sheet", "List", chosen, [(path, path) for path in lists])
    return replace(table, notes=[note, *table.notes], guesses=[guess])


def _keyed(source: Source) -> list[Cell] | None:
    """Such a table is held in memory, so first a streamed look says whether it may be one."""
    cursor = Cursor(source.blocks())
    if cursor.peek() != "{":
        return None
    named, is_flat, has_own_values = 0, True, False
    for path, in_list, _, value in _leaves(cursor):
        is_flat &= not in_list and "/" not in path
        keys = path.split("/")
        if len(keys) == 1 and not in_list:  # a wrapper's own details, or a document's
            has_own_values = True
        elif not isinstance(value, dict):
            named += any(map(is_known, keys[:2]))
    if cursor.peek() or not (is_flat or (named > 1 and not has_own_values)):
        return None
    whole = Cursor(source.blocks()).value()
    return keyed_records(whole) if isinstance(whole, dict) and whole else None


def _top_records(source: Source) -> Iterator[tuple[int, Cell]]:
    cursor = Cursor(source.blocks())
    while mark := cursor.peek():
        if mark == "[":
            yield from ((line, _as_record(value)) for line, value in _elements(cursor))
        else:
            yield cursor.line, cursor.value()
        cursor.take(",")


def _as_record(element: Cell) -> Cell:
    if element is None or isinstance(element, str):
        return {"text": element}
    return element


def _wrapped_lists(source: Source) -> list[str]:
    """If the file is one object that only wraps the documents, its lists, the largest first."""
    cursor = Cursor(source.blocks())
    if cursor.peek() != "{":
        return []
    of_objects: Counter[str] = Counter()
    of_values: dict[str, bool] = {}
    has_own_values = is_document = False
    for path, in_list, _, value in _leaves(cursor):
        if not in_list:
            has_own_values |= "/" not in path
            names_text = path in (EXPORT_ID, "data/text") or key(path) in BODIES
            is_document |= names_text and isinstance(value, str)
        elif isinstance(value, dict):
            of_objects[path] += len(cell_text(value))
        else:
            of_values[path] = of_values.get(path, True) and isinstance(value, str)
    if is_document or cursor.peek():
        return []
    if of_objects:
        largest_first = [path for path, _ in of_objects.most_common()]
        # What an API sends along with its records may outweigh them.
        return sorted(largest_first, key=lambda path: path.startswith(("includes/", "included")))
    if list(of_values.values()) == [True]:
        return list(of_values)
    if has_own_values and not of_values:
        return []
    raise UserError(
        'The file holds no list of records: save it in the form [{"text": "…"}, {"text": "…"}].'
    )


def _leaves(cursor: Cursor, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, bool, int, Cell]]:
    """Each value under an object: its path, whether it is in a list, its line, and itself."""
    mark, path = cursor.peek(), storable("/".join(keys)) or "/"
    if mark == "[":
        yield from ((path, True, line, value) for line, value in _elements(cursor))
    elif mark == "{" and len(keys) < _DEEPEST_WRAPPING:
        for _ in cursor.items("{", "}"):
            name = cell_text(cursor.value())
            cursor.expect(":")
            yield from _leaves(cursor, (*keys, name))
    else:
        yield path, False, cursor.line, cursor.value()


def _elements(cursor: Cursor) -> Iterator[tuple[int, Cell]]:
    for _ in cursor.items("[", "]"):
        yield cursor.line, cursor.value()
