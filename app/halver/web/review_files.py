"""The PDFs and the diagram that a review's pages and its API both take in and give out."""

from typing import BinaryIO

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from halver.documents import lookup
from halver.documents.review import attachments, reports
from halver.results.export.files import Export
from halver.results.report import flow_diagram, prisma
from halver.store.projects import Question
from halver.web import multipart
from halver.web.rendering import download
from halver.web.site import Site

LARGEST_PDF_BODY = attachments.LARGEST_PDF + 65_536


async def one_pdf(request: Request, site: Site, question: Question, position: int) -> None:
    def attach(name: str, file: BinaryIO, seen: str | None) -> None:
        pdf = attachments.checked(name, file)
        with site.database.write() as session:
            lookup.at(session, question.project, position)
            attachments.attach(session, question.project, position, pdf, seen)

    async with multipart.form(request, 1) as ([(name, file)], fields):
        await run_in_threadpool(attach, name, file, fields.get("seen"))


async def many_pdfs(request: Request, site: Site, question: Question) -> list[reports.Placed]:
    async with multipart.form(request, reports.MOST_PDFS) as (files, _):
        return await run_in_threadpool(reports.attach_many, site.database, question, files)


def pdf(site: Site, question: Question, position: int) -> Response:
    """Always as a download, so that nothing in it runs under Halver's address."""
    with site.database.read() as session:
        name, content = attachments.pdf_of(session, question.project, position)
    return download(Export(attachments.plain_name(name), "application/pdf", iter([content])))


def diagram(site: Site, question: Question) -> Response:
    drawn = flow_diagram.svg(prisma.flow(site.workspace, question)).encode()
    return download(Export(f"{question.project.name}-prisma.svg", "image/svg+xml", iter([drawn])))
