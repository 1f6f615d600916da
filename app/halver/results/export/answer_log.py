"""Every answer that was ever given in a project, as a table."""

from collections.abc import Iterator

from sqlalchemy import and_, select

from halver.annotation import reasons
from halver.formats.table import Cell, ExportTable
from halver.formats.vocabulary import EXPORT_ID
from halver.formats.writers import WRITERS
from halver.projects import questions
from halver.results.export.files import Export, check_format, table_file
from halver.store import documents
from halver.store.answers import Answer
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Project, Question
from halver.workspace import Workspace

FORMATS = {ending: writer for ending, writer in WRITERS.items() if not writer.for_documents_only}

_COLUMNS = [
    *["answer", EXPORT_ID, "question", "person", "kind", "label"],
    *["origin", "replaces", "note", "seconds", "time", "role", "batch", "reason"],
]


def export(workspace: Workspace, project: Project, file_format: str) -> Export:
    """Oldest first, with corrections, skips and undos."""
    check_format(file_format, FORMATS)
    with workspace.database.read() as session:
        ids = select(Answer.id).join(Question).filter_by(project_id=project.id, deleted_at=None)
        answer_ids = session.scalars(ids.order_by(Answer.id)).all()
        asked = {q.id: (q, q.classes) for q in questions.of_project(session, project)}
    has_former = any(classes.former for _, classes in asked.values())

    def rows() -> Iterator[list[Cell]]:
        its_document = and_(Document.project_id == project.id, Document.position == Answer.position)
        query = select(*Answer.__table__.c, Document.halver_id, User.name).select_from(Answer)
        query = query.join(Document, its_document).outerjoin(User).order_by(Answer.id)
        for batch in documents.batches(answer_ids):
            with workspace.database.read() as session:
                found = session.execute(query.where(Answer.id.in_(batch))).all()
            for answer in found:
                question, classes = asked[answer.question_id]
                counted = classes.counts_as(answer.value)
                yield [
                    answer.id,
                    answer.halver_id,
                    question.key,
                    answer.name,
                    answer.kind.value,
                    classes.exported(answer.value) if answer.value else None,
                    answer.origin.value,
                    answer.replaces,
                    answer.note,
                    None if answer.seconds is None else round(answer.seconds, 1),
                    answer.created_at.isoformat(timespec="seconds"),
                    answer.role and answer.role.value,
                    answer.batch,
                    reasons.name_of(question, answer.reason),
                    *[counted and classes.exported(counted)] * has_former,
                ]

    table = ExportTable([*_COLUMNS, *["counts_as"] * has_former], rows())
    return table_file(f"{project.name}-answers", file_format, table)
