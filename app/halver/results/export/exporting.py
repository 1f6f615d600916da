"""A project as a table: the uploaded rows, with labels and verdicts beside them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.annotation import labels, notes, reasons
from halver.documents import row_filters, sources
from halver.documents.sources import text_columns_of
from halver.errors import UserError
from halver.formats.names import unused_name
from halver.formats.references.fields import holds_references
from halver.formats.signatures import WORKBOOK_ENDINGS
from halver.formats.table import Cell, ExportTable, NestedRow
from halver.formats.vocabulary import EXPORT_DUPLICATE_OF, EXPORT_ID
from halver.formats.workbook.values import with_formats
from halver.formats.writers import WRITERS
from halver.projects import following, questions
from halver.results.export.files import Export, check_format, table_file, with_added_columns
from halver.results.predictions import Verdicts
from halver.store import documents, filters
from halver.store.answers import OPINIONS, Vote
from halver.store.classes import YES
from halver.store.filters import Conditions
from halver.store.people import User
from halver.store.projects import Project, Question
from halver.workspace import Workspace


@dataclass(frozen=True)
class Scope:
    question: str | None = None
    """The key of the question that `positives`, `own_rows` and a RIS decision refer to."""
    positives: bool = False
    """Only the rows that people put in the first of two classes."""
    own_rows: bool = False
    """Only the rows within the question's limit. Only its answers make a row a labelled one."""
    unique: bool = False
    """One row for each set of duplicates."""
    people: bool = False
    """Add each person's answer, and the rows that have answers but no label yet."""
    conditions: Conditions = ()
    is_blind: bool = False
    """Leave out the verdicts on an open audit's sample, as the Documents table does."""


@dataclass(frozen=True)
class ExportDefaults:
    """What the pages offer first."""

    file_format: str
    has_duplicates: bool
    unique: bool


def defaults(workspace: Workspace, project: Project) -> ExportDefaults:
    """A review counts papers. In other tables, people expect every row back."""
    with workspace.database.read() as session:
        names = [file.name.lower() for file in sources.files(session, project)]
        counts = sources.counts(session, project)
    has_duplicates = counts.copies + counts.merged > 0
    return ExportDefaults(
        file_format="xlsx" if any(name.endswith(WORKBOOK_ENDINGS) for name in names) else "csv",
        has_duplicates=has_duplicates,
        unique=has_duplicates and (counts.merged > 0 or holds_references(project.columns)),
    )


def export(
    workspace: Workspace,
    project: Project,
    file_format: str,
    everything: bool,
    scope: Scope | None = None,
) -> Export:
    """The labelled rows, or every row with the models' verdicts, as things stand now."""
    scope = scope or Scope()
    check_format(file_format, WRITERS)
    if everything and scope.positives:
        raise UserError("Ask for every row or for the positives, not for both.")
    with workspace.database.read() as session:
        asked, copies = questions.of_project(session, project), documents.copies(session, project)
        chosen = questions.with_key(session, project, scope.question or asked[0].key)
        if scope.positives and not chosen.classes.are_two:
            raise UserError("Only a question with two classes has positives.")
        uploaded = sources.remaining_columns(session, project)
        decided = {q.key: labels.as_exported(session, q, copies) for q in asked}
        opinions = {q.key: _opinions(session, q) if scope.people else {} for q in asked}
        remarks = remarks_on(session, asked, copies)
        # What has left a later stage is none of its positives.
        is_limited = scope.own_rows or (scope.positives and chosen.follows)
        own = row_filters.rows_of(session, chosen, scope.conditions) if is_limited else None
        positions = filters.matching(session, project, scope.conditions) if own is None else own

    by_person = [given for key in opinions for given in opinions[key].values()]
    if scope.unique:
        flags = filters.flags_at(positions, project.document_count)
        positions = np.flatnonzero(filters.without_duplicates(flags, copies)).tolist()
        written_notes = [cells for name, cells in remarks.items() if name.endswith("_note")]
        _move_to_kept_rows(positions, copies, by_person, written_notes)
    if scope.positives:
        positions = [p for p in positions if decided[chosen.key].get(p) == YES]
    elif not everything:
        keys = [chosen.key] if scope.own_rows else list(decided)
        answered = {p for key in keys for p in chain(decided[key], *opinions[key].values())}
        positions = [p for p in positions if p in answered]
    verdicts = [
        Verdicts(workspace, question, scope.is_blind) if everything else None for question in asked
    ]

    added = [c for key in decided for c in questions.export_columns(key)[: 3 if everything else 1]]
    for name in chain(*opinions.values()):
        added.append(unused_name(name, added, suffix="_"))

    def results(position: int) -> list[Cell]:
        row: list[Cell] = []
        for values, model in zip(decided.values(), verdicts, strict=True):
            row += [values.get(position, ""), *(model[position] if model else ())]
        return row + [given.get(position, "") for given in by_person]

    def final(key: str, model: Verdicts, position: int) -> Cell:
        return decided[key].get(position) or model[position].label

    last: dict[str, Callable[[int], Cell]] = {
        f"{key}_final": partial(final, key, model)
        for key, model in zip(decided, verdicts, strict=True)
        if model
    }
    last |= {name: cells.get for name, cells in remarks.items()}
    kind = "all" if everything else "positives" if scope.positives else "labelled"
    table = documents_table(
        workspace, chosen, positions, added, results, last, not scope.unique, uploaded
    )
    return table_file(f"{project.name}-{kind}", file_format, table)


def remarks_on(
    session: Session, asked: Sequence[Question], copies: Mapping[int, int]
) -> dict[str, dict[int, str]]:
    """A column of final reasons and one of notes, for each question that has any."""
    found = {}
    for question in asked:
        final = reasons.final(session, question, copies)
        found[f"{question.key}_reason"] = {p: reason for p, reason in final.items() if reason}
        found[f"{question.key}_note"] = notes.current(session, question)
    return {name: cells for name, cells in found.items() if cells}


def documents_table(
    workspace: Workspace,
    question: Question,
    positions: Iterable[int],
    added: Sequence[str],
    results: Callable[[int], list[Cell]],
    last: Mapping[str, Callable[[int], Cell]],
    mark_duplicates: bool = True,
    columns: Sequence[str] = (),
) -> ExportTable:
    """Each row as it was uploaded, then its id, results, the id that it repeats, and `last`."""
    project, columns = question.project, columns or question.project.columns
    with workspace.database.read() as session:
        copies = documents.copies(session, project) if mark_duplicates else {}
        stages = following.stages(question, questions.of_project(session, project))
        text_columns = dict.fromkeys(chain(*text_columns_of(session, project)))

    def rows() -> Iterator[list[Cell]]:
        for batch in documents.batches(positions):
            with workspace.database.read() as session:  # never held open while a download crawls
                found = documents.uploaded(session, project, batch)
                formats = documents.number_formats(session, project, batch)
                nestings = documents.nestings(session, project, batch)
                ids = documents.ids(session, project, {copies[p] for p in batch if p in copies})
            for position, halver_id, cells in found:
                if position in formats:
                    cells.update(with_formats(cells, formats[position]))
                mark = [ids[copies[position]] if position in copies else ""] if copies else []
                ending = [*mark, *(cell_at(position) or "" for cell_at in last.values())]
                row = [*map(cells.get, columns), halver_id, *results(position), *ending]
                yield NestedRow(row, nestings[position]) if position in nestings else row

    names = [EXPORT_ID, *added]
    for name in [*([EXPORT_DUPLICATE_OF] if copies else []), *last]:
        names.append(unused_name(name, names, suffix="_"))  # a question may have it as its key
    table = with_added_columns(columns, names, rows(), list(text_columns))
    return replace(
        table,
        decision_column=question.key if question.classes.are_two else None,
        stage_columns={each.key: each.follows for each in stages if each.classes.are_two},
    )


def _move_to_kept_rows(
    positions: Sequence[int],
    copies: Mapping[int, int],
    answers: Iterable[dict[int, str]],
    written_notes: Iterable[dict[int, str]],
) -> None:
    """What people said on a duplicate must not vanish with its row."""
    originals = {original: original for original in copies.values()} | dict(copies)
    of_set = {originals[position]: position for position in positions if position in originals}
    kept = {row: of_set[original] for row, original in originals.items() if original in of_set}
    for given in answers:
        given |= {kept[p]: given[p] for p in given if p in kept and kept[p] not in given}
    for noted in written_notes:
        for position in [p for p in noted if kept.get(p, p) != p]:
            notes.add(noted, kept[position], noted[position])


def _opinions(session: Session, question: Question) -> dict[str, dict[int, str]]:
    """A column for each person, with their current answers."""
    query = select(User.name, Vote.position, Vote.kind, Vote.value).select_from(Vote).join(User)
    query = query.where(Vote.question_id == question.id, Vote.kind.in_(OPINIONS))
    found: dict[str, dict[int, str]] = {}
    classes = question.classes
    for name, position, kind, value in session.execute(query):
        column = found.setdefault(f"{question.key}_by_{name}", {})
        column[position] = classes.exported(value) if value else kind.value
    return dict(sorted(found.items()))
