"""Reviewing the references that seem to have come in twice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session, aliased

from halver.annotation import labels
from halver.documents import copies, sources
from halver.errors import ConflictError, NotFoundError
from halver.formats.references.fields import fields_of
from halver.formats.table import Cell, storable
from halver.markup import without_markup
from halver.projects import projects, questions
from halver.store import documents
from halver.store.documents import Document, RemovedRow
from halver.store.projects import Project
from halver.store.sources import Likeness, Merge, MergeState
from halver.workspace import Workspace

REASONS = {
    Likeness.DOI: "The same DOI or PMID",
    Likeness.TITLE: "Nearly the same title, and nothing that tells them apart",
    Likeness.SUBTITLE: "The same title, but for a subtitle",
    Likeness.TITLE_ALONE: "The same title, but nothing else shows that they are one",
    Likeness.DOI_ALONE: "The same DOI or PMID, but different titles",
}
_SURE = (Likeness.DOI, Likeness.TITLE)
_MOST_AMONG = 500  # more rows than this are not named one by one in a query


class OppositeLabelsError(ConflictError):
    """References with different labels would become one record, and the lead has not agreed."""


@dataclass(frozen=True)
class Side:
    id: str
    file: str
    text: str
    details: dict[str, str]
    """The fields of its citation that the row has."""
    labels: dict[str, str]
    """By the question's key, as exports write them."""


@dataclass(frozen=True)
class MergeView:
    position: int
    state: MergeState
    reason: str
    is_sure: bool
    """Merging all takes it, unless the labels differ."""
    earlier: Side
    later: Side

    @property
    def labels_differ(self) -> bool:
        return any(self.later.labels.get(k, v) != v for k, v in self.earlier.labels.items())


@dataclass(frozen=True)
class MergeCounts:
    by_state: dict[MergeState, int]
    sure: int
    """Of those offered."""


def by_state(session: Session, project: Project) -> dict[MergeState, list[Merge]]:
    """In upload order."""
    found: dict[MergeState, list[Merge]] = {state: [] for state in MergeState}
    for merge in session.scalars(_listed(project).order_by(Merge.position)):
        found[merge.state].append(merge)
    return found


def page(
    session: Session, project: Project, state: MergeState, size: int, start: int = 0, skip: int = 0
) -> list[Merge]:
    """From the position `start` on."""
    query = _listed(project).where(Merge.state == state, Merge.position >= start)
    return list(session.scalars(query.order_by(Merge.position).offset(skip).limit(size)))


def counts(session: Session, project: Project) -> MergeCounts:
    kinds = Merge.state, Merge.likeness
    query = _listed(project).with_only_columns(*kinds, func.count()).group_by(*kinds)
    found = session.execute(query).all()
    return MergeCounts(
        {state: sum(n for each, _, n in found if each is state) for state in MergeState},
        sum(n for state, likeness, n in found if state is MergeState.OFFERED and likeness in _SURE),
    )


def _listed(project: Project) -> Select[Merge]:
    """Nothing is offered where the two rows are copies anyway, or one of them was removed."""
    query, heads = select(Merge).where(Merge.project_id == project.id), []
    removed = select(RemovedRow.position).filter_by(project_id=project.id)
    for position in (Merge.position, Merge.earlier_position):
        row = aliased(Document)
        query = query.join(row, (row.project_id == project.id) & (row.position == position))
        query = query.where(position < project.document_count, position.not_in(removed))
        heads.append(func.coalesce(row.copy_of, row.position))
    return query.where((Merge.state != MergeState.OFFERED) | (heads[0] != heads[1]))


def views(session: Session, project: Project, merges: Sequence[Merge]) -> list[MergeView]:
    files = sources.files(session, project)
    positions = sorted({p for merge in merges for p in (merge.earlier_position, merge.position)})
    among = _whole_groups(session, project, positions)
    originals = copies.as_stored(session, project, among)
    given = {
        question: labels.shared_with_copies(session, question, originals, among)
        for question in (questions.of_project(session, project) if merges else [])
    }
    sides = {}
    for batch in documents.batches(positions):
        rows = documents.at_positions(session, project, batch)
        for row, (at, _, cells) in zip(
            rows, documents.uploaded(session, project, batch), strict=True
        ):
            file = files[bisect_right(files, at, key=lambda file: file.position) - 1]
            values = {q.key: q.classes.exported(of[at]) for q, of in given.items() if at in of}
            sides[at] = Side(row.halver_id, file.name, row.text, _details(cells), values)
    return [
        MergeView(
            m.position,
            m.state,
            REASONS[m.likeness],
            m.likeness in _SURE,
            sides[m.earlier_position],
            sides[m.position],
        )
        for m in merges
    ]


def _details(cells: Mapping[str, Cell]) -> dict[str, str]:
    found = fields_of(cells)
    names = ("title", "abstract", "year", "journal", "volume", "issue", "pages", "doi", "pmid")
    fields = {"authors": "; ".join(found.authors)} | {name: getattr(found, name) for name in names}
    fields |= {name: without_markup(fields[name]) for name in ("title", "abstract")}
    return {name: storable(value) for name, value in fields.items() if value}


def decide(
    workspace: Workspace,
    project_id: int,
    positions: Collection[int],
    state: MergeState,
    drop_labels: bool = False,
) -> int:
    """Merge these rows or part them. Gives how many rows lost a label they had through a copy."""
    with projects.unchanging(workspace, project_id) as project:
        with workspace.database.read() as session:
            offers = _pairs(session, project, positions)
            among = _whole_groups(session, project, {*offers, *offers.values()})
            merged = copies.merged_pairs(session, project, among)
            for position in positions:
                if state is MergeState.MERGED:
                    merged[position] = offers[position]
                else:
                    merged.pop(position, None)
            after = copies.work_out(session, project, merged=merged, among=among)
            may_clash = state is MergeState.MERGED and not drop_labels
            if may_clash and _with_opposite_labels(session, project, after, positions, among):
                raise OppositeLabelsError(
                    "These references have different labels. Merged, they count as one record, "
                    "and one of the labels drops out of the counts. Correct the wrong one first."
                )
            change = copies.regroup(session, project, after, among)
        with workspace.database.write() as session:
            change.apply(session, project)
            decided = update(Merge).filter_by(project_id=project_id).values(state=state)
            for batch in documents.batches(positions):
                session.execute(decided.where(Merge.position.in_(batch)))
    return change.lost_labels


def merge_likely(workspace: Workspace, project: Project) -> tuple[int, int]:
    """Take every sure offer whose labels agree. Gives how many, and how many rows lost a label."""
    with workspace.database.read() as session:
        query = _listed(project).with_only_columns(Merge.position, Merge.earlier_position)
        query = query.where(Merge.state == MergeState.OFFERED, Merge.likeness.in_(_SURE))
        pairs = dict(session.execute(query).all())
        after = copies.work_out(
            session, project, merged=copies.merged_pairs(session, project) | pairs
        )
        positions = sorted(pairs.keys() - _with_opposite_labels(session, project, after, pairs))
    return len(positions), decide(workspace, project.id, positions, MergeState.MERGED)


def _pairs(session: Session, project: Project, positions: Collection[int]) -> dict[int, int]:
    query = select(Merge.position, Merge.earlier_position).filter_by(project_id=project.id)
    found: dict[int, int] = {}
    for batch in documents.batches(positions):
        found.update(session.execute(query.where(Merge.position.in_(batch))).all())
    if found.keys() != set(positions):
        raise NotFoundError("That row was not offered as a copy.")
    return found


def _whole_groups(session: Session, project: Project, positions: Collection[int]) -> list[int]:
    """The rows with all their copies. Empty where the whole project has to be gone through."""
    if len(positions) > _MOST_AMONG:
        return []
    rows = sorted(copies.groups_of(session, project, positions))
    # A removed row may belong to a group without being stored as one of its copies.
    removed = select(RemovedRow.position).filter_by(project_id=project.id).limit(1)
    return rows if len(rows) <= _MOST_AMONG and session.scalar(removed) is None else []


def _with_opposite_labels(
    session: Session,
    project: Project,
    after: Mapping[int, int],
    positions: Collection[int],
    among: Sequence[int] = (),
) -> set[int]:
    """Those of the positions whose group of copies would then hold more than one label."""
    clashing = set()
    for question in questions.of_project(session, project):
        values = defaultdict(set)
        for position, value in labels.shared_with_copies(session, question, {}, among).items():
            values[after.get(position, position)].add(value)
        clashing |= {original for original, found in values.items() if len(found) > 1}
    return {position for position in positions if after.get(position, position) in clashing}
