"""Which rows count as one document: those that show the same, and references that were merged.

Of each group of such rows people read one, the *original*. The others are its *copies*, and share
its label. `dict[int, int]` maps each copy's position to its original's.
"""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import func, null, select, update
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.errors import ConflictError, UserError
from halver.formats.references.fields import holds_references
from halver.formats.table import cell_text
from halver.projects import blinding, projects, questions
from halver.store import documents, filters
from halver.store.documents import Document
from halver.store.projects import Project, lock_project
from halver.store.sources import Merge, MergeState
from halver.workspace import Workspace

Pair = tuple[int, int]


class LabelsAtStakeError(ConflictError):
    """Rows would lose the label that they have through a copy, and the lead has not agreed."""


@dataclass(frozen=True)
class Regrouping:
    originals: dict[int, int | None]
    """The rows whose original changes."""
    lost_labels: int
    """How many rows lose or change a label that they had through a copy."""

    def apply(self, session: Session, project: Project) -> None:
        documents.set_originals(session, project, self.originals)
        this = update(Project).filter_by(id=project.id)
        session.execute(this.values(copies_revision=Project.copies_revision + 1))


def merged_pairs(session: Session, project: Project, among: Sequence[int] = ()) -> dict[int, int]:
    query = select(Merge.position, Merge.earlier_position).filter_by(project_id=project.id)
    if among:
        query = query.where(Merge.position.in_(among))
    return dict(session.execute(query.filter_by(state=MergeState.MERGED)).all())


def groups_of(session: Session, project: Project, positions: Collection[int]) -> dict[int, int]:
    """A few rows and all their copies, each with its original or else itself."""
    original = func.coalesce(Document.copy_of, Document.position)
    rows = select(Document.position, original).filter_by(project_id=project.id)
    heads = {head for _, head in session.execute(rows.where(Document.position.in_(positions)))}
    found = session.execute(rows.where(Document.copy_of.in_(heads)))
    return {h: h for h in heads} | {p: h for p, h in found if p < project.document_count}


def as_stored(session: Session, project: Project, among: Sequence[int] = ()) -> dict[int, int]:
    """Each copy with its original, in some whole groups or else in the project."""
    if not among:
        return documents.copies(session, project)
    return {row: head for row, head in groups_of(session, project, among).items() if row != head}


def compared_columns(project: Project) -> set[str]:
    """Beside the text, a change in one of these may join or part copies."""
    hidden = [*(project.blinded_columns or []), *(project.parting_columns or [])]
    return {*project.shown_columns, *hidden}


def work_out(
    session: Session,
    project: Project,
    shown: Sequence[str] | None = None,
    merged: Mapping[int, int] | None = None,
    removed: Mapping[int, int] | None = None,
    among: Sequence[int] = (),
) -> dict[int, int]:
    """Each copy with its original, as things are or with other columns, merges or removals.

    `among` limits the work to some whole groups of copies.
    """
    beside = list(project.shown_columns if shown is None else shown)
    beside += project.blinded_columns or []
    exact = dict(_exact(session, project, beside, project.parting_columns or [], among))
    pairs = merged_pairs(session, project, among) if merged is None else merged
    joined = [(exact.get(one, one), exact.get(other, other)) for one, other in pairs.items()]
    heads = _heads(joined, _by_length(session, project, joined))
    found = {copy: heads.get(original, original) for copy, original in exact.items()} | heads
    removed = documents.removals(session, project) if removed is None else removed
    return _around_removed(session, project, found, removed) if removed else found


def of_equal_texts(session: Session, project: Project) -> dict[int, int]:
    """The copies as they would be if no column and no merge counted."""
    found = dict(_exact(session, project, [], []))
    return _around_removed(session, project, found, documents.removals(session, project))


def regroup(
    session: Session, project: Project, after: dict[int, int], among: Sequence[int] = ()
) -> Regrouping:
    """The changes that turn the present copies into `after`."""
    before = as_stored(session, project, among)
    lost: set[int] = set()
    for question in questions.of_project(session, project):
        kept = labels.shared_with_copies(session, question, after, among)
        had = labels.shared_with_copies(session, question, before, among)
        lost.update(position for position, value in had.items() if kept.get(position) != value)
    return Regrouping(differences(before, after), len(lost))


def differences(before: Mapping[int, int], after: Mapping[int, int]) -> dict[int, int | None]:
    """The rows whose original changes, each with its new one."""
    return {p: after.get(p) for p in sorted({*before, *after}) if before.get(p) != after.get(p)}


def show_columns(
    workspace: Workspace, project_id: int, columns: Sequence[str], may_lose_labels: bool = False
) -> int:
    """Choose what annotators see beside the text. Gives how many rows lost a label by it."""
    with projects.unchanging(workspace, project_id) as project:
        shown = list(dict.fromkeys(filters.known_column(c, project.columns) for c in columns))
        with workspace.database.read() as session:
            every = questions.of_project(session, project, with_deleted=True)
            hinting = {each.hint_column for each in every}
            if hidden := hinting.intersection(shown):
                raise UserError(f"“{hidden.pop()}” holds hints, which annotators must not see.")
            change = regroup(session, project, work_out(session, project, shown=shown))
        if change.lost_labels and not may_lose_labels:
            raise LabelsAtStakeError(
                f"Rows that have their label through a copy would lose it: {change.lost_labels:,}. "
                "With these columns they have other copies or none, so they need a new answer."
            )
        with workspace.database.write() as session:
            change.apply(session, project)
            stored = lock_project(session, project_id)
            blinding.check_visible(stored, shown)
            stored.shown_columns = shown
    return change.lost_labels


def _exact(
    session: Session,
    project: Project,
    shown: Sequence[str],
    parting: Sequence[str],
    among: Sequence[int] = (),
) -> Iterator[Pair]:
    """Beside the text, references are compared on `parting`, and other rows on `shown`."""
    repeated = select(Document.fingerprint).filter_by(project_id=project.id)
    if among:
        repeated = repeated.where(Document.position.in_(among))
    repeated = repeated.group_by(Document.fingerprint).having(func.count(Document.fingerprint) > 1)
    wanted = Document.cells if shown or parting else null()
    query = select(Document.position, Document.fingerprint, wanted)
    query = query.where(Document.project_id == project.id, Document.fingerprint.in_(repeated))
    if among:
        query = query.where(Document.position.in_(among))
    firsts: dict[bytes | None, int] = {}
    rows = session.execute(query.order_by(Document.position).execution_options(yield_per=500))
    for position, key, cells in rows:
        if cells is not None and key and (columns := parting if holds_references(cells) else shown):
            beside = json.dumps([cell_text(cells.get(column)) for column in columns])
            key = hashlib.blake2b(key + beside.encode(), digest_size=16).digest()
        if (first := firsts.setdefault(key, position)) != position:
            yield position, first


def _around_removed(
    session: Session, project: Project, found: Mapping[int, int], removed: Mapping[int, int]
) -> dict[int, int]:
    """A remaining row heads each group. Removed ones stay its copies, to leave it their label."""
    orphans = [(c, o) for c, o in found.items() if o in removed and c not in removed]
    rank = _by_length(session, project, orphans)
    heirs = {original: copy for copy, original in sorted(orphans, key=lambda pair: rank(pair[0]))}
    heads = {copy: heirs.get(original, original) for copy, original in found.items()} | heirs
    oldest: dict[int, int] = {}
    for row, head in heads.items():
        if row not in removed:
            oldest[head] = min(row, oldest.get(head, head))
    return {
        row: head
        for row, head in heads.items()
        if row != head and head not in removed
        if row not in removed or oldest.get(head, head) < removed[row]
    }


def _by_length(session: Session, project: Project, pairs: Sequence[Pair]) -> Callable[[int], Pair]:
    """People read the longest of merged references, since one may lack its abstract."""
    query = select(Document.position, func.length(Document.text)).filter_by(project_id=project.id)
    lengths = {
        position: length
        for batch in documents.batches({position for pair in pairs for position in pair})
        for position, length in session.execute(query.where(Document.position.in_(batch)))
    }
    return lambda position: (lengths[position], -position)


def _heads(pairs: Sequence[Pair], rank: Callable[[int], Pair]) -> dict[int, int]:
    """Each row that the pairs link to one of higher rank, with the highest."""
    if not pairs:
        return {}
    from scipy.cluster.hierarchy import DisjointSet  # slow to load, and most projects merge nothing

    groups = DisjointSet(position for pair in pairs for position in pair)
    for pair in pairs:
        groups.merge(*pair)
    headed = ((max(group, key=rank), group) for group in groups.subsets())
    return {position: head for head, group in headed for position in group - {head}}
