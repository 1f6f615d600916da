"""The counts, settings and estimates that a paper needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

from sqlalchemy import func, select

from halver.errors import ConflictError
from halver.labelling import sources, standing
from halver.labelling.audits import sample
from halver.labelling.audits.findings import Findings
from halver.labelling.sources import SourceCounts
from halver.labelling.standing import Standing
from halver.labelling.workspace import Workspace
from halver.learning.goals import kernel_for
from halver.learning.svm.binary import SvmSettings
from halver.store.answers import OPINIONS, Label, LabelState, Origin, Vote
from halver.store.audits import Audit
from halver.store.base import now
from halver.store.projects import Question


@dataclass(frozen=True)
class Report:
    made_at: datetime
    version: str
    standing: Standing
    sources: SourceCounts
    distinct: int
    """The documents that the question is about, copies counted once."""
    by_origin: Mapping[Origin, int]
    people: int
    audits: list[tuple[Audit, Findings]]
    """Every finished one, newest first, so that none can be left out for being poor."""
    shares: Mapping[str, float]
    svm: SvmSettings
    embedding_model: str | None

    @property
    def labelled(self) -> int:
        """Of `distinct`. The tally also counts copies, and rows outside the question's filter."""
        left = self.standing.documents
        return self.distinct - left.unread - left.undecided if left else 0


def of(workspace: Workspace, question: Question) -> Report:
    if not question.project.document_count:
        raise ConflictError("The project has no documents yet.")
    with workspace.selection.model(question, wait_for_features=True) as model:
        parts, distinct = model.corpus.representation, len(model.pool.order)
    if parts is None:
        raise ConflictError("The model is still being prepared.")
    kernel, settings = kernel_for(parts.features, question.goal)
    stands = standing.of(workspace, question)
    origins = select(Label.origin, func.count()).filter_by(question_id=question.id)
    origins = origins.where(Label.state != LabelState.OPEN).group_by(Label.origin)
    people = select(func.count(Vote.user_id.distinct())).filter_by(question_id=question.id)
    with workspace.database.read() as session:
        audits = sample.of_question(session, question)
        return Report(
            made_at=now(),
            version=version("halver"),
            standing=stands,
            sources=sources.counts(session, question.project),
            distinct=distinct,
            by_origin={origin: count for origin, count in session.execute(origins)},  # noqa: C416
            people=session.scalar(people.where(Vote.kind.in_(OPINIONS))) or 0,
            audits=[(audit, Findings.of(audit)) for audit in audits if audit.finished_at],
            shares=kernel.shares,
            svm=settings,
            embedding_model=parts.embedding_model,
        )
