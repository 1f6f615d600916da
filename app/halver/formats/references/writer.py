"""Write any table as RIS. What has no tag goes into a note, from which an import restores it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from halver.formats.references import notes
from halver.formats.references.fields import OWN_KEYWORD, Reference, fields_of
from halver.formats.table import Cell, ExportTable, cell_text, is_blank, storable
from halver.formats.vocabulary import EXPORT_ID

_FIELD_TAGS = {
    "title": "TI",
    "abstract": "AB",
    "authors": "AU",
    "year": "PY",
    "doi": "DO",
    "journal": "T2",
    "volume": "VL",
    "issue": "IS",
    "first_page": "SP",
    "last_page": "EP",
    "pmid": "AN",
    "keywords": "KW",
    "url": "UR",
}
# Not PY and DO: other programs want a bare year and a bare DOI there.
_KEPT_TAG = re.compile(r"(?!ER|EF|TY|PY|DO)[A-Z][A-Z0-9]")
# Wider than any reader's idea of a tag, since some strip the line or look only at its start.
_LIKE_A_TAG = re.compile(r"\W*+(\w{1,4}\s*+[-–—]|(?i:ER|EF|TY|PT)\b|TY|ER)")


def ris_pieces(table: ExportTable) -> Iterator[bytes]:
    uploaded = list(takewhile(EXPORT_ID.__ne__, table.columns))
    for row in table.rows:
        pairs = _tagged(dict(zip(table.columns, row, strict=True)), uploaded, table)
        text = "".join(f"{tag}  - {value}\r\n" for tag, value in pairs)
        yield storable(f"{text}ER  - \r\n\r\n").encode()


def _tagged(
    cells: dict[str, Cell], uploaded: list[str], table: ExportTable
) -> Iterator[tuple[str, str]]:
    filled = {c: text for c in uploaded if not is_blank(text := cell_text(cells[c]))}
    record = _with_text(fields_of({c: cells[c] for c in filled}), filled, table.text_columns)
    kind = " ".join(storable(filled.pop("TY", "")).split())
    # Other formats use the same tags for other things, so only a row from RIS keeps its own.
    own = [column for column in filled if kind and _KEPT_TAG.fullmatch(column)]
    written = set(own)

    yield "TY", kind or ("JOUR" if record.doi or record.journal else "GEN")
    for field, tag in _FIELD_TAGS.items():
        value, column = getattr(record, field), record.columns.get(field, "")
        is_in_range = tag == "EP" and "SP" in own and not column
        if value and tag not in own and column not in own and not is_in_range:
            yield from ((tag, each) for each in _field_values(tag, value))
            # AN does not say whose number it is, so the PMID's column stays too.
            if tag != "AN" and (isinstance(value, list) or value == filled.get(column)):
                written.add(column)
    for tag in own:
        for value in _lines(filled[tag]):
            if not (tag == "KW" and OWN_KEYWORD.match(value)):
                yield tag, notes.harmless(value) if tag == notes.NOTE_TAG else value
    if kind and "DA" not in own and filled.get("PY", "").startswith(f"{record.year}/"):
        yield "DA", _lines(filled["PY"])[0]

    yield from (("KW", keyword) for keyword in _decision_keywords(cells, table.stage_columns))
    if decision := notes.DECISION_NOTES.get(cell_text(cells.get(table.decision_column or ""))):
        yield notes.NOTE_TAG, decision
    if rest := [c for c in filled if c not in written] + list(cells)[len(uploaded) :]:
        yield notes.NOTE_TAG, notes.columns_note({column: cells[column] for column in rest})


def _decision_keywords(cells: dict[str, Cell], stages: Mapping[str, str | None]) -> Iterator[str]:
    """Zotero and EndNote show them as tags. Some programs part keywords at a semicolon."""
    for stage, earlier in stages.items():
        if earlier and cell_text(cells.get(earlier)) != "1":
            continue  # the record has left that stage, whatever it was given there
        if decision := {"1": "included", "0": "excluded"}.get(cell_text(cells.get(stage))):
            yield f"Halver {stage}: {decision}"
        if reason := " ".join(_lines(cell_text(cells.get(f"{stage}_reason")))):
            yield f"Halver {stage} reason: {reason.replace(';', ',')}"


def _with_text(record: Reference, filled: dict[str, str], text_columns: Sequence[str]) -> Reference:
    """In a table of other texts than papers, the text stands in for the abstract and title."""
    fields = record.columns if record.journal else ("title", "abstract", "authors", "doi")
    named = {record.columns.get(field) for field in fields}
    texts = [column for column in text_columns if column in filled and column not in named]
    if texts and not record.abstract:
        columns = {**record.columns, "abstract": texts[-1]}
        record = replace(record, abstract=filled[texts.pop()], columns=columns)
    if texts and not record.title:
        columns = {**record.columns, "title": texts[0]}
        record = replace(record, title=filled[texts[0]], columns=columns)
    return record


def _field_values(tag: str, value: str | list[str]) -> list[str]:
    if isinstance(value, list):
        return _lines("\n".join(value))
    first, *others = _lines(value) or [""]
    # A line break stays only in prose, and only where what follows cannot pass for a tag.
    breaks = ("\r\n" if _may_start_line(tag, line) else " " for line in others)
    return [first + "".join(chain.from_iterable(zip(breaks, others, strict=True)))]


def _may_start_line(tag: str, line: str) -> bool:
    # A short line could make a tag together with the next one.
    return tag in ("TI", "AB") and len(re.findall(r"\w", line)) > 4 and not _LIKE_A_TAG.match(line)


def _lines(text: str) -> list[str]:
    lines = storable(text).replace("\ufeff", "").splitlines()
    return [line.strip() for line in lines if not is_blank(line)]
