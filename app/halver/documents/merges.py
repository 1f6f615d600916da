"""Reviewing the references that seem to have come in twice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.documents import copies, sources
from halver.errors import ConflictError, NotFoundError
from halver.formats.references import reference_columns
from halver.formats.table import cell_text, storable
from halver.projects import projects, questions
from halver.store import documents
from halver.store.projects import Project
from halver.store.sources import Likeness, Merge, MergeState
from halver.workspace import Workspace

REASONS = {
    Likeness.DOI: "The same DOI",
    Likeness.TITLE: "Nearly the same title, and no sign of another year or DOI",
    Likeness.DOI_ALONE: "The same DOI, but different titles",
}


class OppositeLabelsError(ConflictError):
    """References with different labels would become one record, and the lead has not agreed."""


@dataclass(frozen=True)
class Side:
    id: str
    file: str
    text: str
    details: dict[str, str]
    """Its authors, year, journal and DOI, where the row has them."""


@dataclass(frozen=True)
class MergeView:
    position: int
    state: MergeState
    reason: str
    earlier: Side
    later: Side


def by_state(session: Session, project: Project) -> dict[MergeState, list[Merge]]:
    """In upload order. Nothing is offered where the two rows are copies anyway."""
    originals, remains = documents.copies(session, project), documents.remaining(session, project)
    found: dict[MergeState, list[Merge]] = {state: [] for state in MergeState}
    query = select(Merge).filter_by(project_id=project.id).order_by(Merge.position)
    for merge in session.scalars(query.where(Merge.position < project.document_count)):
        heads = {originals.get(p, p) for p in (merge.position, merge.earlier_position)}
        is_open = merge.state is not MergeState.OFFERED or len(heads) == 2
        if is_open and remains[merge.position] and remains[merge.earlier_position]:
            found[merge.state].append(merge)
    return found


def likely(session: Session, project: Project, offered: Sequence[Merge]) -> list[int]:
    """The offers that can be taken all at once."""
    pairs = {
        m.position: m.earlier_position for m in offered if m.likeness is not Likeness.DOI_ALONE
    }
    if not pairs:
        return []
    after = copies.work_out(session, project, merged=copies.merged_pairs(session, project) | pairs)
    return sorted(pairs.keys() - _with_opposite_labels(session, project, after, pairs))


def views(session: Session, project: Project, merges: Sequence[Merge]) -> list[MergeView]:
    files = sources.files(session, project)

    def side(position: int) -> Side:
        [document] = documents.at_positions(session, project, [position])
        columns = reference_columns(document.cells)
        details = {
            field: storable(cell_text(document.cells[columns[field]]))
            for field in ("authors", "year", "journal", "doi")
            if field in columns and document.cells[columns[field]]
        }
        file = files[bisect_right(files, position, key=lambda file: file.position) - 1]
        return Side(document.halver_id, file.name, document.text, details)

    return [
        MergeView(
            m.position, m.state, REASONS[m.likeness], side(m.earlier_position), side(m.position)
        )
        for m in merges
    ]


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
            query = select(Merge.position, Merge.earlier_position).filter_by(project_id=project_id)
            offers = dict(session.execute(query).all())
            if not offers.keys() >= set(positions):
                raise NotFoundError("That row was not offered as a copy.")
            merged = copies.merged_pairs(session, project)
            for position in positions:
                if state is MergeState.MERGED:
                    merged[position] = offers[position]
                else:
                    merged.pop(position, None)
            after = copies.work_out(session, project, merged=merged)
            may_clash = state is MergeState.MERGED and not drop_labels
            if may_clash and _with_opposite_labels(session, project, after, positions):
                raise OppositeLabelsError(
                    "These references have different labels. Merged, they count as one record, "
                    "and one of the labels drops out of the counts. Correct the wrong one first."
                )
            change = copies.regroup(session, project, after)
        with workspace.database.write() as session:
            change.apply(session, project)
            decided = update(Merge).filter_by(project_id=project_id).values(state=state)
            for batch in documents.batches(positions):
                session.execute(decided.where(Merge.position.in_(batch)))
    return change.lost_labels


def merge_likely(workspace: Workspace, project: Project) -> tuple[int, int]:
    """Take every offer whose titles and labels agree. Gives how many, and how many lost a label."""
    with workspace.database.read() as session:
        positions = likely(session, project, by_state(session, project)[MergeState.OFFERED])
    return len(positions), decide(workspace, project.id, positions, MergeState.MERGED)


def _with_opposite_labels(
    session: Session, project: Project, after: Mapping[int, int], positions: Collection[int]
) -> set[int]:
    """Those of the positions whose group of copies would then hold more than one label."""
    clashing = set()
    for question in questions.of_project(session, project):
        values = defaultdict(set)
        for position, value in labels.shared_with_copies(session, question, {}).items():
            values[after.get(position, position)].add(value)
        clashing |= {original for original, found in values.items() if len(found) > 1}
    return {position for position in positions if after.get(position, position) in clashing}
