"""The counts of a PRISMA 2020 flow diagram. Each row of the search ends up in exactly one."""

from collections import Counter
from collections.abc import Collection, Mapping

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.annotation import reasons
from halver.documents import sources
from halver.errors import ConflictError
from halver.learning.goals import FIND_ALL
from halver.projects import full_text_stage
from halver.results.stopping import screening as stopping
from halver.store import documents
from halver.store.answers import Kind, Vote
from halver.store.classes import NO, YES
from halver.store.projects import Question
from halver.store.review import stages
from halver.workspace import Workspace

NO_REASON = "No reason given"


class SourceCount(BaseModel):
    file: str
    records: int


class PreviousVersion(BaseModel):
    records: int
    not_screened: int
    included: int
    awaiting: int = Field(description="Its records that have come up, but are not yet decided.")


class Flow(BaseModel):
    """In an update, all but `previous` and `total_included` count the new search alone."""

    identified: int = Field(description="`duplicates + removed + not_screened + screened`")
    sources: list[SourceCount]
    duplicates: int
    duplicates_of_previous: int = Field(description="Of those, the ones that were found before.")
    removed: int
    removed_by_reason: dict[str, int]
    not_screened: int
    stopping_rule_met: bool
    screened: int = Field(description="`screening_excluded + screening_undecided + sought`")
    screened_in_bulk: int = Field(description="Of those, the ones that a batch decided unread.")
    screening_excluded: int
    screening_excluded_by_reason: dict[str, int]
    screening_undecided: int = Field(description="Skipped, unsure, disputed, or an opinion short.")
    sought: int = Field(description="`not_retrieved + not_assessed + assessed`")
    not_retrieved: int
    not_assessed: int
    assessed: int = Field(description="`excluded + undecided + included`")
    assessed_in_bulk: int
    excluded: int
    excluded_by_reason: dict[str, int]
    undecided: int = Field(description="Unsure, disputed, or an opinion short.")
    included: int
    previous: PreviousVersion | None
    total_included: int

    @property
    def is_complete(self) -> bool:
        is_unread = self.not_screened and not self.stopping_rule_met
        is_open = self.screening_undecided or self.not_assessed or self.undecided
        return not (is_unread or is_open or (self.previous and self.previous.awaiting))


def stages_of(session: Session, question: Question) -> tuple[Question, Question | None]:
    """The screening and its full-text stage, given either."""
    if not question.classes.are_two:
        raise ConflictError("A PRISMA diagram is for a question with a yes and a no.")
    if earlier := stages.followed(session, question):
        if earlier.follows:
            return stages_of(session, earlier)
        return earlier, question
    return question, full_text_stage.of(session, question)


def flow(workspace: Workspace, question: Question) -> Flow:
    with workspace.database.read() as session:
        screening, full = stages_of(session, question)
    is_met = False
    if screening.goal == FIND_ALL and screening.project.document_count:
        model = workspace.selection.model(screening)
        with workspace.database.read() as session:
            is_met = stopping.recall_status(session, screening, model).test.may_stop
    with workspace.database.read() as session:
        return _count(session, screening, full, is_met)


def _count(session: Session, screening: Question, full: Question | None, is_met: bool) -> Flow:
    project, first = screening.project, screening.update_position or 0
    copies = documents.copies(session, project)
    # A file that was removed whole was a mistake, and no part of the search.
    files = [file for file in sources.remaining_files(session, project) if file.position >= first]
    identified = {row for file in files for row in file.rows}
    taken_out = set(documents.removed(session, project).tolist())
    earlier_rows = set(range(first)) - taken_out
    earlier = {copies.get(row, row) for row in earlier_rows}
    remaining = identified - taken_out
    found_before = {row for row in remaining if copies.get(row, row) in earlier}
    distinct = remaining - found_before - copies.keys()
    blanks = set(documents.blanks(session, project))
    with_text = distinct - blanks
    records = stages.within_limit(session, screening, copies, with_text)

    first_stage = stages.record_labels(session, screening, copies)
    skips = select(Vote.position).filter_by(question_id=screening.id, kind=Kind.SKIP)
    seen = first_stage.keys() | {copies.get(row, row) for row in session.scalars(skips)}
    screened = records & seen
    rejected = {record for record, each in first_stage.items() if each.label == NO}
    passed = stages.includes(session, screening, copies)
    sought = screened & passed

    second_stage = stages.record_labels(session, full, copies) if full else {}
    missing = stages.not_retrieved(session, full, copies) if full else set()
    kept, dropped = (
        {record for record in passed & second_stage.keys() if second_stage[record].label == value}
        for value in (YES, NO)
    )
    assessed = (sought - missing) & second_stage.keys()

    unsettled = {record for record, each in first_stage.items() if not each.label}
    unfinished = stages.within_limit(session, screening, copies, unsettled) | (
        passed - missing - kept - dropped
    )
    previous = PreviousVersion(
        records=len(earlier_rows),
        not_screened=len(stages.within_limit(session, screening, copies, earlier - blanks - seen)),
        included=len(earlier & kept),
        awaiting=len(earlier & unfinished),
    )
    removed = {
        "No text": len(distinct - with_text),
        "Outside the review’s limits": len(with_text - records),
        "Removed by the reviewers": len(identified - remaining),
    }
    return Flow(
        identified=len(identified),
        sources=[SourceCount(file=file.name, records=file.size) for file in files],
        duplicates=len(remaining - distinct),
        duplicates_of_previous=len(found_before),
        removed=sum(removed.values()),
        removed_by_reason=+Counter(removed),
        not_screened=len(records - screened),
        stopping_rule_met=is_met,
        screened=len(screened),
        screened_in_bulk=_in_bulk(first_stage, screened),
        screening_excluded=len(screened & rejected),
        screening_excluded_by_reason=_by_reason(session, screening, copies, screened & rejected),
        screening_undecided=len(screened - rejected - sought),
        sought=len(sought),
        not_retrieved=len(sought & missing),
        not_assessed=len(sought - missing - assessed),
        assessed=len(assessed),
        assessed_in_bulk=_in_bulk(second_stage, assessed),
        excluded=len(assessed & dropped),
        excluded_by_reason=_by_reason(session, full, copies, assessed & dropped) if full else {},
        undecided=len(assessed - kept - dropped),
        included=len(assessed & kept),
        previous=previous if earlier else None,
        total_included=len(assessed & kept) + previous.included,
    )


def _in_bulk(labels: Mapping[int, stages.RecordLabel], records: set[int]) -> int:
    return sum(labels[record].batch is not None for record in records & labels.keys())


def _by_reason(
    session: Session, question: Question, copies: Mapping[int, int], excluded: Collection[int]
) -> dict[str, int]:
    """The commonest first, and those without a reason last."""
    given = reasons.final(session, question, copies)
    counts = Counter(given.get(record) or NO_REASON for record in excluded)
    return dict(sorted(counts.items(), key=lambda pair: (pair[0] == NO_REASON, -pair[1], pair[0])))
