"""The list of reports that are sought, and one report's PDF on the labelling screen."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.concurrency import run_in_threadpool

from halver.documents import lookup
from halver.documents.review import attachments, reports
from halver.errors import UserError
from halver.formats.documents import pdf_pages
from halver.store.projects import Question
from halver.web import review_files, uploaded
from halver.web.pages.dependencies import Me, MemberQuestion, RowId
from halver.web.rendering import is_htmx, render
from halver.web.site import Site, ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_LIMITS = {"largest_pdf": attachments.LARGEST_PDF, "most_pdfs": reports.MOST_PDFS}


class _ReportPage:
    """One record, as a row of the list, or with its PDF to read."""

    def __init__(
        self,
        request: Request,
        site: ThisSite,
        question: MemberQuestion,
        position: RowId,
        as_row: bool = False,
    ) -> None:
        reports.require_stage(question)
        with site.database.read() as session:
            lookup.at(session, question.project, position)
        self.request, self.site, self.question = request, site, question
        self.position, self._as_row = position, as_row

    def content(self) -> bytes:
        with self.site.database.read() as session:
            return attachments.pdf_of(session, self.question.project, self.position).content

    def draw(self) -> Response:
        project = self.question.project
        with self.site.database.read() as session:
            [record] = reports.cited(session, project, [self.position])
            found = attachments.of_record(session, project, self.position)
        shown: dict[str, Any] = {"record": record, "found": found, "pages": [], "fault": ""}
        if found and found.has_file and not self._as_row:
            try:
                shown["pages"] = attachments.in_child(pdf_pages.pages, self.content())
            except UserError as error:
                shown["fault"] = str(error)
        template = f"review/parts/{'report_row' if self._as_row else 'reader'}.html"
        if not is_htmx(self.request):
            template = "review/full_text.html"
        return render(self.request, template, question=self.question, **shown, **_LIMITS)


ReportPage = Annotated[_ReportPage, Depends()]


def _list(
    request: Request, site: Site, question: Question, placed: list[reports.Placed]
) -> Response:
    with site.database.read() as session:
        listed = reports.listed(session, question)
    template = "review/parts/reports.html" if is_htmx(request) else "review/full_texts.html"
    return render(request, template, question=question, listed=listed, placed=placed, **_LIMITS)


@router.get("/full-texts")
def show_all(request: Request, site: ThisSite, question: MemberQuestion) -> Response:
    return _list(request, site, question, [])


@router.post("/full-texts", max_body_size=uploaded.LARGEST_BODY)
async def attach_many(request: Request, site: ThisSite, question: MemberQuestion) -> Response:
    placed = await review_files.many_pdfs(request, site, question)
    return await run_in_threadpool(_list, request, site, question, placed)


@router.get("/awaiting")
def awaiting(request: Request, site: ThisSite, user: Me, question: MemberQuestion) -> Response:
    with site.database.read() as session:
        count = reports.awaiting(session, question, user)
    return render(request, "review/parts/awaiting.html", question=question, count=count)


@router.get("/full-texts/{position}")
def show(page: ReportPage) -> Response:
    return page.draw()


@router.post("/full-texts/{position}", max_body_size=review_files.LARGEST_PDF_BODY)
async def attach(page: ReportPage) -> Response:
    await review_files.one_pdf(page.request, page.site, page.question, page.position)
    return await run_in_threadpool(page.draw)


@router.post("/full-texts/{position}/remove")
def remove(page: ReportPage, seen: Annotated[str, Form()] = "") -> Response:
    with page.site.database.write() as session:
        attachments.remove(session, page.question.project, page.position, seen)
    return page.draw()


@router.post("/full-texts/{position}/not-retrieved")
def mark(page: ReportPage, undo: Annotated[bool, Form()] = False) -> Response:
    with page.site.database.write() as session:
        if undo:
            attachments.unmark(session, page.question.project, page.position)
        else:
            attachments.mark_not_retrieved(session, page.question, page.position)
    return page.draw()


@router.get("/full-texts/{position}/file")
def download_pdf(page: ReportPage) -> Response:
    return review_files.pdf(page.site, page.question, page.position)


@router.get("/full-texts/{position}/pages/{number}")
def picture(page: ReportPage, number: RowId) -> Response:
    drawn = attachments.in_child(pdf_pages.picture, page.content(), number)
    return Response(drawn, media_type="image/jpeg")
