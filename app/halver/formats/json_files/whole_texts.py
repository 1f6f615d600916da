"""Texts that a service hands out cut off or in pieces, put together in a column of their own."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from halver import exact_json
from halver.formats.names import quoted, unused_name
from halver.formats.table import Cell, Table, cell_text
from halver.formats.vocabulary import EXPORT_ID

_INDEX = "abstract_inverted_index"
# A tweet's text, the fullest first.
_TWEET = (
    "note_tweet.note_tweet_results.result.text",
    "note_tweet.text",
    "extended_tweet.full_text",
    "full_text",
    "text",
)
_RETWEETED = "retweeted_status."


def with_whole_texts(table: Table) -> Table:
    columns = set(table.columns)
    if EXPORT_ID in columns:
        return table
    if _INDEX in columns and "abstract" not in columns:
        return _with(table, "abstract", _abstract, "The abstracts were rebuilt from their words")
    if columns & {*_TWEET[:3], *(_RETWEETED + name for name in _TWEET)}:
        name = unused_name("full_text", columns, prefix="whole_")
        return replace(
            _with(table, name, _tweet, "Each post's fullest text was taken"), text=[name]
        )
    return table


def _with(table: Table, name: str, cell: Callable[[Mapping[str, Cell]], str], what: str) -> Table:
    notes = [*table.notes, f"{what} and put in the column {quoted(name)}."]
    return replace(table.with_derived(lambda cells: {name: cell(cells)}), notes=notes)


def _abstract(cells: Mapping[str, Cell]) -> str:
    """OpenAlex gives each word with its places, in a table as a string of JSON."""
    index = cells[_INDEX]
    if isinstance(index, str):
        with suppress(ValueError, RecursionError):
            index = exact_json.loads(index)
    if not isinstance(index, dict):
        return ""
    words = {
        float(place): word
        for word, places in index.items()
        for place in (places if isinstance(places, list) else [])
        if re.fullmatch(r"\d{1,9}(\.0*)?", str(place))
    }
    return " ".join(words[place] for place in sorted(words))


def _tweet(cells: Mapping[str, Cell]) -> str:
    own, original = (
        next(filter(None, (cell_text(cells.get(prefix + name)) for name in _TWEET)), "")
        for prefix in ("", _RETWEETED)
    )
    return (
        f"{own.partition(': ')[0]}: {original}"
        if original and own[:4] == "RT @"
        else own or original
    )
