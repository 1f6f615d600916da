"""Tell the tables and lists of references among some files from the documents."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from halver.errors import UserError
from halver.formats.columns.choice import holds_prose
from halver.formats.documents.kinds import DocumentKind
from halver.formats.encodings import unicode_encoding
from halver.formats.gathering.given_files import FileOpener, GivenFile, ending_of
from halver.formats.gathering.joining import NO_PROSE, joined
from halver.formats.limits import MAX_TABLES, check_table_count
from halver.formats.options import ReadOptions
from halver.formats.plain_text import FASTTEXT_MARK
from halver.formats.readers import format_of, open_table
from halver.formats.signatures import JSON_ENDINGS, TABLE_ENDINGS
from halver.formats.source import Source
from halver.formats.table import EmptyFileError
from halver.formats.unsupported import advice_for, is_refused_by_name, plain_export_refusal
from halver.formats.vocabulary import is_known

_ABOUT_THE_OTHERS = re.compile(r"(?i)read_?me|licen[cs]e|copying|changelog|citation")
_AMONG_DOCUMENTS = "A table among documents is not read: upload it by itself."
_AMONG_TABLES = "A document among tables is not read: upload it by itself."


@dataclass
class Sorted:
    tables: list[GivenFile] = field(default_factory=list)
    """Each is on disk, and becomes a source file of its own."""
    documents: list[GivenFile] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Names with the cause."""


def sort(
    entries: list[GivenFile], opener: FileOpener, folder: Path, options: ReadOptions
) -> Sorted:
    found, containers = Sorted(), defaultdict(list)
    for entry in entries:
        containers[entry.container].append(entry)
    texts = [e for e in entries if e.kind is DocumentKind.TEXT and not _is_about_others(e)]
    is_lone_text = len(texts) == 1 and ending_of(texts[0].name) not in (".md", ".markdown")
    is_lone_text &= all(e.kind in (None, DocumentKind.TEXT) for e in entries)
    # One letter may pass for a table, but hardly all of them.
    texts_are_tables = options.format != "zip" and (
        is_lone_text or all(_starts_as_table(e, opener, may_guess=True) for e in texts)
    )
    has_documents = any(entry.kind for entry in entries)

    def is_table(entry: GivenFile) -> bool:
        if entry.kind not in (None, DocumentKind.TEXT) or _is_about_others(entry):
            return False
        if ending_of(entry.name) in TABLE_ENDINGS:
            return True
        if is_refused_by_name(entry.name):
            return False
        if options.format:
            return options.format != "zip"
        if entry.kind and texts_are_tables and (is_lone_text or ending_of(entry.name) != ".md"):
            return True
        if entry.kind is None and not has_documents and (len(entries) == 1 or not entry.container):
            return True
        return _starts_as_table(entry, opener, may_guess=False)

    for container, inside in containers.items():
        tables, documents = [], []
        for entry in inside:
            if not entry.problem and is_table(entry):
                tables.append(entry)
            elif entry.kind and not entry.problem:
                documents.append(entry)
            else:
                found.left_out.append((entry.name, entry.problem or advice_for(entry.name)))
        # A folder holds one or the other, with a codebook or a list of the files beside them.
        if container and sum(not _is_about_others(each) for each in documents) > len(tables):
            found.left_out += [(table.name, _AMONG_DOCUMENTS) for table in tables]
            tables = []
        elif container and tables:
            found.left_out += [(document.name, _AMONG_TABLES) for document in documents]
            documents = []
        parts = [table for table in tables if ending_of(table.name) in JSON_ENDINGS]
        if len(parts) > MAX_TABLES:
            whole, unread = joined(parts, opener, folder)
            tables = [whole, *(t for t in tables if ending_of(t.name) not in JSON_ENDINGS)]
            found.left_out += unread
        check_table_count(len(found.tables) + len(tables))
        tables = [opener.on_disk(table, folder) for table in tables]
        logs = _without_prose(tables, options) if container else []
        found.left_out += [(table.name, NO_PROSE) for table in logs]
        found.tables += [table for table in tables if table not in logs]
        found.documents += documents
    return found


def _is_about_others(entry: GivenFile) -> bool:
    is_text = bool(entry.container) and entry.kind is DocumentKind.TEXT
    return is_text and bool(_ABOUT_THE_OTHERS.fullmatch(PurePosixPath(entry.name).stem))


def _starts_as_table(entry: GivenFile, opener: FileOpener, may_guess: bool) -> bool:
    """Unless `may_guess`, only a format's own mark or a header of usual names counts."""
    head = opener.head(entry)
    text = head.decode(unicode_encoding(head) or "latin-1", "ignore")
    text = text[: text.rfind("\n") + 1] or text
    if FASTTEXT_MARK.match(text):
        return True
    first_cells = text.partition("\n")[0].split("\t")
    may_guess |= len(first_cells) > 1 and any(is_known(cell.strip()) for cell in first_cells)
    data = text.encode()
    try:
        source = Source(
            lambda: io.BytesIO(data), f"{entry.name}.txt", ReadOptions(encoding="utf-8")
        )
        found = format_of(source, without=() if may_guess else ("json", "text", "csv"))
        # As a table, a database's plain text gets its refusal. Else it would pass for a document.
        return found not in (None, "text") or bool(plain_export_refusal(source))
    except UserError:
        return False


def _without_prose(tables: Sequence[GivenFile], options: ReadOptions) -> list[GivenFile]:
    """Logs and settings that a program exports beside its records."""
    if len(tables) < 2:
        return []
    found = [table for table in tables if not _may_hold_prose(table, options)]
    return found if len(found) < len(tables) else []


def _may_hold_prose(entry: GivenFile, options: ReadOptions) -> bool:
    try:
        return holds_prose(open_table(Path(entry.path), entry.name, options))
    except EmptyFileError:
        return False
    except UserError:  # for the preview to name
        return True
