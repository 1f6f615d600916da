"""Gives documents that a project already has the labels of a corrected file."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from halver.annotation import decisions, labels
from halver.formats.names import listing
from halver.store import documents
from halver.store.answers import OPINIONS, Answer, Kind, Origin, Vote
from halver.store.people import User
from halver.store.projects import Question, Role


def store(
    session: Session, question: Question, values: Mapping[int, str], lead: User | None
) -> list[str]:
    """`values` are by position. Gives the summary's lines."""
    revision = labels.lock(session, question)
    copies = documents.copies(session, question.project)
    present = labels.shared_with_copies(session, question, copies)
    earlier = _replaced_in_halver(session, question, copies)
    outdated = {
        position
        for position, value in values.items()
        if present.get(position, value) != value
        and value in earlier[copies.get(position, position)]
    }
    count = 0
    for _ in range(2):  # a changed label passes to copies, for which the file may have another
        changed = [
            p for p, value in values.items() if present.get(p) != value and p not in outdated
        ]
        for batch in documents.batches(changed):
            _add(session, question, {position: values[position] for position in batch}, lead)
            labels.settle(session, question, revision, batch)
        count += len(changed)
        present = labels.shared_with_copies(session, question, copies)

    lines = [f"Labels changed: {count:,}."]
    if outdated:
        ids = documents.ids(session, question.project, sorted(outdated)[:10])
        lines.append(
            f"Labels that people have changed from what the file says: {len(outdated):,}, such as "
            f"those of {listing(list(ids.values()))}. The file may be older, so they stay."
        )
    return lines


def _replaced_in_halver(
    session: Session, question: Question, copies: Mapping[int, int]
) -> dict[int, set[str | None]]:
    """By original: the classes that a document has had, unless its last label was imported."""
    query = select(Answer.position, Answer.value, Answer.origin).filter_by(question_id=question.id)
    by_people = query.where(Answer.origin != Origin.IMPORTED).with_only_columns(Answer.position)
    log = query.where(Answer.position.in_(by_people), Answer.value.is_not(None)).order_by(Answer.id)
    values: dict[int, set[str | None]] = defaultdict(set)
    is_from_file = {}
    for position, value, origin in session.execute(log):
        original = copies.get(position, position)
        values[original].add(question.classes.counts_as(value))
        is_from_file[original] = origin is Origin.IMPORTED
    return defaultdict(set, {each: had for each, had in values.items() if not is_from_file[each]})


def _add(
    session: Session, question: Question, values: Mapping[int, str], lead: User | None
) -> None:
    """Where people have answered or decided, the file's label is stored as a decision."""
    voted = select(Vote.position).filter_by(question_id=question.id).where(Vote.kind.in_(OPINIONS))
    answered = {*session.scalars(voted.where(Vote.position.in_(values)))}
    answered.update(decisions.current(session, question, values))
    as_import = {"kind": Kind.LABEL, "user_id": None, "role": None}
    as_decision = {"kind": Kind.DECISION, "user_id": lead and lead.id, "role": Role.LEAD}
    rows = [
        {"question_id": question.id, "position": position, "value": value}
        | {"origin": Origin.IMPORTED, **(as_decision if position in answered else as_import)}
        for position, value in values.items()
    ]
    session.connection().execute(insert(Answer), rows)
