"""The reports that the full-text stage seeks, and attaching many PDFs to them at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import BinaryIO, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from halver.documents import citations
from halver.documents.review import attachments
from halver.documents.review.pdf_matching import Candidate, PdfMatcher
from halver.errors import ConflictError, UserError
from halver.formats.documents import pdf_pages
from halver.formats.references.fields import holds_references, reference_of
from halver.formats.table import Cell
from halver.store import documents
from halver.store.answers import Kind, LabelState, Vote
from halver.store.database import Database
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Project, Question
from halver.store.review import full_texts, stages
from halver.store.review.full_texts import Retrieval

MOST_PDFS = 500


class Cited(NamedTuple):
    position: int
    id: str
    title: str
    year: str = ""
    doi: str = ""
    link: str = ""


class Outcome(StrEnum):
    ATTACHED = "attached"
    UNMATCHED = "unmatched"
    AMBIGUOUS = "ambiguous"
    REFUSED = "refused"


class Placed(NamedTuple):
    """What became of one file."""

    file: str
    outcome: Outcome
    records: list[Cited]
    """The one that it is attached to, or those that it may be of."""
    cause: str = ""


def require_stage(question: Question) -> None:
    if not question.follows:
        raise ConflictError("Full texts belong to a question that follows the screening.")


def listed(session: Session, question: Question) -> list[tuple[Cited, Retrieval | None]]:
    require_stage(question)
    project = question.project
    copies = documents.copies(session, project)
    retrievals = full_texts.by_record(session, project, copies)
    sought = cited(session, project, stages.sought(session, question, copies))
    return [(each, retrievals.get(each.position)) for each in sought]


def awaiting(session: Session, question: Question, user: User) -> int:
    """How many need an answer that this person could give."""
    copies = documents.copies(session, question.project)
    labels = stages.record_labels(session, question, copies)
    votes = select(Vote.position).filter_by(question_id=question.id, user_id=user.id)
    votes = votes.where(Vote.kind != Kind.SKIP)
    done = {copies.get(position, position) for position in session.scalars(votes)}
    done |= {record for record, each in labels.items() if each.state is not LabelState.WAITING}
    return len(stages.asked(session, question, copies) - done)


def cited(session: Session, project: Project, positions: Iterable[int]) -> Iterator[Cited]:
    """With no more than the labelling screen shows of them."""
    are_references = holds_references(project.columns)
    for row, cells in _with_cells(session, project, positions):
        known = row.position, row.halver_id
        if are_references and (found := citations.of_cells(session, project, cells)):
            link = found.doi_link or found.pmid_link
            yield Cited(*known, found.title or _first_line(row), found.year, found.doi, link)
        else:
            yield Cited(*known, _first_line(row))


def attach_many(
    database: Database, question: Question, files: Sequence[tuple[str, BinaryIO]]
) -> list[Placed]:
    """No file is guessed at, and none replaces a PDF."""
    require_stage(question)
    with database.read() as session:
        copies = documents.copies(session, question.project)
        sought = stages.sought(session, question, copies)
        known = {each.position: each for each in cited(session, question.project, sought)}
        matcher = _matcher(session, question, copies)

    placed: dict[int, Placed] = {}
    claims: dict[int, dict[int, str]] = defaultdict(dict)
    """For each record, the numbers and hashes of the files that are of it."""
    for number, (name, file) in enumerate(files):
        try:
            pdf = attachments.received(name, file)
            match = matcher.match(
                pdf.name, attachments.in_child(pdf_pages.first_page_text, pdf.content)
            )
        except UserError as error:
            placed[number] = Placed(name, Outcome.REFUSED, [], str(error))
            continue
        possible = [known[record] for record in sorted(match.possible & sought)]
        if not possible:
            cause = "Its name and first page have no included record’s DOI or title."
            placed[number] = Placed(name, Outcome.UNMATCHED, [], cause)
        elif match.record is None:
            cause = "Its DOI and title do not point to one record alone."
            if len(match.possible) == 1:
                cause = "It may only cite a record, or be a comment on it."
            placed[number] = Placed(name, Outcome.AMBIGUOUS, possible, cause)
        else:
            claims[match.record][number] = pdf.content_hash

    for record, hashes in claims.items():
        for number in hashes:
            name, file = files[number]
            if len(set(hashes.values())) > 1:
                cause = "Another of these files is of the same record."
                placed[number] = Placed(name, Outcome.AMBIGUOUS, [known[record]], cause)
            else:
                placed[number] = _attach(database, question.project, known[record], name, file)
    return [placed[number] for number in range(len(files))]


def _attach(
    database: Database, project: Project, record: Cited, name: str, file: BinaryIO
) -> Placed:
    pdf = attachments.received(name, file)
    try:
        with database.write() as session:
            attachments.attach(session, project, record.position, pdf, seen=pdf.content_hash)
    except ConflictError:
        return Placed(name, Outcome.REFUSED, [record], "Its record has another PDF, which stays.")
    return Placed(name, Outcome.ATTACHED, [record])


def _matcher(session: Session, question: Question, copies: Mapping[int, int]) -> PdfMatcher:
    """With the excludes too, or a protocol's PDF would be taken for that of its trial."""
    records = set(
        stages.record_labels(session, stages.followed(session, question) or question, copies)
    )
    rows = records | {copy for copy, original in copies.items() if original in records}
    candidates = []
    for row, cells in _with_cells(session, question.project, rows):
        found, record = reference_of(cells), copies.get(row.position, row.position)
        title, doi = (found.title, found.doi) if found else ("", "")
        candidates.append(Candidate(record, title or _first_line(row), doi))
    return PdfMatcher(candidates)


def _with_cells(
    session: Session, project: Project, positions: Iterable[int]
) -> Iterator[tuple[Document, dict[str, Cell]]]:
    for batch in documents.batches(sorted(positions)):
        cells = [each for _, _, each in documents.uploaded(session, project, batch)]
        yield from zip(documents.at_positions(session, project, batch), cells, strict=True)


def _first_line(document: Document) -> str:
    return document.text.partition("\n")[0][:400]
