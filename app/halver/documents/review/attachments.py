"""Attaching a PDF to a record, marking its report as not retrieved, and taking either back."""

import re
import threading
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import BinaryIO, NamedTuple, TypeVar

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from halver.errors import ConflictError, NotFoundError, UserError
from halver.formats.documents import pdf_pages
from halver.formats.signatures import PDF
from halver.formats.table import storable
from halver.processes import Caps, StoppedError, pool
from halver.store import documents
from halver.store.projects import Project, Question, lock_project
from halver.store.review import full_texts, stages
from halver.store.review.full_texts import FullText, Retrieval

T = TypeVar("T")

LARGEST_PDF = 50 * 1024**2

_CAPS = Caps(memory=1e9, seconds=30)
_READERS = threading.Semaphore(2)


class Pdf(NamedTuple):
    name: str
    content: bytes

    @property
    def content_hash(self) -> str:
        return sha256(self.content).hexdigest()


def in_child(reader: Callable[..., T], content: bytes, *arguments: object) -> T:
    """The only way in which an attached PDF is opened."""
    try:
        with _READERS:
            return pool.run(partial(reader, content, *arguments), _CAPS)
    except StoppedError as error:
        raise UserError(f"The PDF could not be read. {error}") from None


def plain_name(name: str) -> str:
    """Whatever it was called, it is saved as a PDF again."""
    stem = re.split(r"[/\\]", storable(name))[-1].strip()
    return f"{re.sub(r'(?i)[.]pdf$', '', stem)[:240] or 'full text'}.pdf"


def received(name: str, file: BinaryIO) -> Pdf:
    file.seek(0)
    content = file.read(LARGEST_PDF + 1)
    if len(content) > LARGEST_PDF:
        raise UserError(f"A PDF can be at most {LARGEST_PDF >> 20} MB.")
    if PDF not in content[:1024]:
        raise UserError("This is no PDF. If it is the publisher’s web page, save the PDF from it.")
    return Pdf(plain_name(name), content)


def checked(name: str, file: BinaryIO) -> Pdf:
    """One that can be shown."""
    pdf = received(name, file)
    in_child(pdf_pages.first_page_text, pdf.content)
    return pdf


def of_record(session: Session, project: Project, position: int) -> Retrieval | None:
    copies = documents.copies(session, project)
    return full_texts.by_record(session, project, copies).get(copies.get(position, position))


def pdf_of(session: Session, project: Project, position: int) -> Pdf:
    if found := of_record(session, project, position):
        query = select(FullText.content).filter_by(project_id=project.id, position=found.position)
        if found.file_name and (content := session.scalar(query)):
            return Pdf(found.file_name, content)
    raise NotFoundError("This record has no PDF.")


def attach(
    session: Session, project: Project, position: int, pdf: Pdf, seen: str | None = None
) -> None:
    """It replaces the record's PDF. `seen` is the hash of the one that a page showed, or empty."""
    remove(session, project, position, seen)
    unmark(session, project, position)
    session.execute(delete(FullText).filter_by(project_id=project.id, position=position))
    stored = {"file_name": pdf.name, "content_hash": pdf.content_hash, "content": pdf.content}
    session.add(FullText(project_id=project.id, position=position, **stored))


def remove(session: Session, project: Project, position: int, seen: str | None = None) -> None:
    present = _locked(session, project, position)
    if present and present.has_file:
        if seen not in (None, present.content_hash):
            raise ConflictError(f"“{present.file_name}” has been attached meanwhile, and stays.")
        session.execute(
            delete(FullText).filter_by(project_id=project.id, position=present.position)
        )


def mark_not_retrieved(session: Session, question: Question, position: int) -> None:
    project = question.project
    present, copies = _locked(session, project, position), documents.copies(session, project)
    if present and present.has_file:
        raise ConflictError("This report has a PDF. If it is the wrong one, remove it first.")
    answered = stages.record_labels(session, question, copies).get(copies.get(position, position))
    if answered and answered.label:
        raise ConflictError("This report has been assessed already.")
    if present is None:
        session.add(FullText(project_id=project.id, position=position))


def unmark(session: Session, project: Project, position: int) -> None:
    copies = documents.copies(session, project)
    record = copies.get(position, position)
    rows = [record, *(copy for copy, original in copies.items() if original == record)]
    marks = delete(FullText).filter_by(project_id=project.id, content_hash=None)
    for batch in documents.batches(rows):
        session.execute(marks.where(FullText.position.in_(batch)))


def _locked(session: Session, project: Project, position: int) -> Retrieval | None:
    lock_project(session, project.id)
    return of_record(session, project, position)
