"""A project as a table: the uploaded rows, with labels and verdicts beside them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.exchange.table import Cell
from halver.exchange.writers import WRITERS
from halver.labelling import labels, questions
from halver.labelling.predictions import Verdicts
from halver.labelling.workspace import Workspace
from halver.store import documents, filters
from halver.store.answers import OPINIONS, Vote
from halver.store.classes import YES
from halver.store.filters import Conditions, includes
from halver.store.pacing import paced
from halver.store.people import User
from halver.store.projects import Project, Question


@dataclass(frozen=True)
class Export:
    file_name: str
    media_type: str
    chunks: Iterator[bytes]


@dataclass(frozen=True)
class Scope:
    positives: bool = False
    """Only the rows that people put in the first of two classes."""
    question: str | None = None
    """The key of the question whose positives are meant. Default: the first."""
    people: bool = False
    """Add each person's answer, and the rows that have answers but no label yet."""
    conditions: Conditions = ()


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
        decided = {q.key: labels.as_exported(session, q, copies) for q in asked}
        opinions = [o for q in asked if scope.people for o in _opinions(session, q).items()]
        positions = filters.matching(session, project, scope.conditions)
        if scope.positives:
            values = decided[_sought(session, project, scope.question).key]
            positions = [p for p in sorted(values) if values[p] == YES and includes(positions, p)]
        elif not everything:
            answered = set().union(*decided.values(), *(given for _, given in opinions))
            positions = [p for p in sorted(answered) if includes(positions, p)]
    verdicts = [Verdicts(workspace, question) if everything else None for question in asked]

    added = [questions.ID_COLUMN]
    for question in asked:
        added += questions.export_columns(question.key)[: 3 if everything else 1]
    for name, _ in opinions:
        added.append(_free(name, added, "_"))

    def results(position: int) -> list[Cell]:
        row: list[Cell] = []
        for values, model in zip(decided.values(), verdicts, strict=True):
            row += [values.get(position, ""), *(model[position] if model else ())]
        return row + [given.get(position, "") for _, given in opinions]

    kind = "all" if everything else "positives" if scope.positives else "labelled"
    rows = with_results(workspace, project, positions, results)
    return beside(f"{project.name}-{kind}", file_format, project.columns, added, rows)


def with_results(
    workspace: Workspace,
    project: Project,
    positions: Iterable[int],
    results: Callable[[int], list[Cell]],
) -> Iterator[list[Cell]]:
    """Each row as it was uploaded, then its id and its results."""
    columns = project.columns
    for batch in documents.batches(positions):
        with workspace.database.read() as session:  # never held open while a download crawls
            found = documents.uploaded(session, project, sorted(batch))
        for position, halver_id, cells in found:
            yield [*map(cells.get, columns), halver_id, *results(position)]


def beside(
    stem: str,
    file_format: str,
    uploaded: Sequence[str],
    added: Sequence[str],
    rows: Iterable[Sequence[Cell]],
) -> Export:
    """A user's columns, renamed where they must be, with Halver's after them."""
    check_format(file_format, WRITERS)
    return written(stem, file_format, [*_renamed(uploaded, added), *added], rows)


def check_format(file_format: str, known: Collection[str]) -> None:
    if file_format not in known:
        raise UserError(f"The format must be one of {', '.join(known)}.")


def written(
    stem: str, file_format: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> Export:
    writer = WRITERS[file_format]
    chunks = writer.write(columns, paced(rows))
    first = list(islice(chunks, 1))  # now, while a writer's refusal can still reach the user
    return Export(f"{stem}.{file_format}", writer.media_type, chain(first, chunks))


def _sought(session: Session, project: Project, key: str | None) -> Question:
    question = questions.with_key(session, project, key or questions.FIRST_KEY)
    if not question.classes.are_two:
        raise UserError("Only a question with two classes has positives.")
    return question


def _opinions(session: Session, question: Question) -> dict[str, dict[int, str]]:
    """A column for each person, with their standing answers."""
    query = select(User.name, Vote.position, Vote.kind, Vote.value).select_from(Vote).join(User)
    query = query.where(Vote.question_id == question.id, Vote.kind.in_(OPINIONS))
    found: dict[str, dict[int, str]] = {}
    classes = question.classes
    for name, position, kind, value in session.execute(query):
        column = found.setdefault(f"{question.key}_by_{name}", {})
        column[position] = classes.exported(value) if value else kind.value
    return dict(sorted(found.items()))


def _renamed(uploaded: Sequence[str], added: Collection[str]) -> list[str]:
    taken, names = {*uploaded, *added}, []
    for name in uploaded:
        names.append(_free(name, taken, "_original") if name in added else name)
        taken.add(names[-1])
    return names


def _free(name: str, taken: Collection[str], ending: str) -> str:
    while name in taken:
        name += ending
    return name
