"""The labelling screen."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from halver.annotation import answers, highlights, history, progress, recent, reservations, undo
from halver.annotation.history import Entry
from halver.assignment import other_questions, tasks
from halver.assignment.tasks import Task
from halver.documents import citations, lookup
from halver.errors import ConflictError
from halver.learning.explanation import Pull
from halver.projects import class_changes, readiness
from halver.results import explanations
from halver.results.audits import sample
from halver.store.answers import Answer, Kind, LabelState
from halver.store.documents import Document
from halver.store.imports import Import
from halver.store.people import User
from halver.store.projects import Question
from halver.web.pages.annotation import label_layout
from halver.web.pages.annotation.answer_form import AnswerForm
from halver.web.pages.dependencies import Me, MemberQuestion, RowId
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import Site, site_of

router = APIRouter(prefix="/questions/{question_id}")


class _LabelPage:
    def __init__(self, request: Request, site: Site, user: User, question: Question) -> None:
        self.request, self.site, self.user, self.question = request, site, user, question

    def draw(
        self,
        shows_why: bool,
        notice: str = "",
        is_warning: bool = False,
        undone: Answer | None = None,
    ) -> Response:
        """Show the user's next document, or that of the answer that they have just taken back."""
        workspace, user, question = self.site.workspace, self.user, self.question
        project, is_lead = question.project, self.request.state.is_lead
        if question.hidden:  # only a lead gets this far
            return redirect(self.request, f"/questions/{question.id}/settings")
        task = tasks.next_task(workspace, question, user)
        entry = Entry(task.document, None) if isinstance(task, Task) else None
        with workspace.database.read() as session:
            if undone:
                again = lookup.at(session, project, undone.position)
                [entry] = history.entries(session, question, user, [again], is_lead)
            document = entry.document if entry else None
            others = other_questions.under(session, question)
            context: dict[str, Any] = {
                "entry": entry,
                "recent": recent.answers(session, question, user),
                "last_act": undo.latest_id(session, project, user),
                "mine": progress.own_tally(session, question, user),
                "audit": sample.progress(session, question),
                "others": others,
                "keys": label_layout.keys_of(question, others),
            }
            if document:
                context["note"] = history.last_note(session, question, user, document.position)
                context["citation"] = citations.of(session, project, document)
                context["shown"] = lookup.shown_cells(session, project, document)
                context["asked"] = [
                    (other, history.entries(session, other, user, [document], is_lead)[0])
                    for other in others
                    if other_questions.is_asked(session, other, user, document.position)
                ]
            else:
                tally = progress.tally(session, question)
                context["disputed"] = tally.by_state[LabelState.DISPUTED]
            if is_page := not is_htmx(self.request):
                context["height"] = label_layout.text_height(session, question, others)
                context["has_placeholders"] = class_changes.has_placeholders(session, question)
        if (audit := context["audit"]) and audit[0] < audit[1]:
            shows_why = False  # an audit's answers must not lean on the model
        return render(
            self.request,
            "annotation/label.html" if is_page else "annotation/parts/label_turn.html",
            question=question,
            task=task if isinstance(task, Task) else None,
            no_task=None if isinstance(task, Task) else task.name,
            shows_why=shows_why,
            pulls=self.marks(document, shows_why) if document else [],
            features=readiness.of_features(workspace, question.project),
            notice=notice,
            is_warning=is_warning,
            **context,
        )

    def marks(self, document: Document, shows_why: bool) -> list[Pull]:
        """The model's words take the place of the lead's, or nobody could tell them apart."""
        if shows_why:
            return explanations.pulls(self.site.workspace, self.question, document)
        return highlights.in_text(self.question, document.text)


async def _page(request: Request, user: Me, question: MemberQuestion) -> _LabelPage:
    """As a dependency, the class itself would be sent to a thread."""
    return _LabelPage(request, site_of(request), user, question)


LabelPage = Annotated[_LabelPage, Depends(_page)]
_ShowsWhy = Annotated[bool, Form(alias="why")]


@router.get("/label")
def show(page: LabelPage, imported: str = "") -> Response:
    with page.site.database.read() as session:
        upload = session.get(Import, imported) if imported.isalnum() else None
    is_mine = upload is not None and upload.user_id == page.user.id
    return page.draw(False, " ".join(upload.messages) if upload and is_mine else "")


@router.post("/label")
def answer(page: LabelPage, form: AnswerForm) -> Response:
    try:
        with page.site.database.write() as session:
            form.store(session, page.question, page.user)
    except answers.StaleAnswerError as error:
        return page.draw(form.why, str(error), is_warning=True)
    return page.draw(form.why)


@router.post("/others/{other_id}")
def answer_other(page: LabelPage, other_id: RowId, form: AnswerForm) -> Response:
    """An answer to a question under the document, which nobody has reserved."""
    user, problem, is_lead = page.user, "", page.request.state.is_lead
    with page.site.database.write() as session:
        others = other_questions.under(session, page.question)
        other = next((each for each in others if each.id == other_id), None)
        if other is None:
            raise ConflictError("That question is no longer asked here. Please reload the page.")
        try:
            form.store(session, other, user, is_under_another=True)
        except answers.StaleAnswerError as error:
            problem = str(error)
        reservations.release(session, other, user)  # so that its next pick knows this answer
        document = lookup.at(session, other.project, form.position)
        [entry] = history.entries(session, other, user, [document], is_lead)
        last_act = undo.latest_id(session, other.project, user)
    return render(
        page.request,
        "annotation/parts/other_question_saved.html",
        question=page.question,
        other=other,
        entry=entry,
        keys=label_layout.keys_of(page.question, others),
        problem=problem,
        last_act=last_act,
    )


@router.post("/undo")
def take_back(
    page: LabelPage,
    last_act: Annotated[int, Form(ge=0, lt=2**31)],
    unsaved: Annotated[int | None, Form(description="The position of a failed answer.")] = None,
    shows_why: _ShowsWhy = False,
) -> Response:
    user, question = page.user, page.question
    with page.site.database.write() as session:
        latest = undo.latest_id(session, question.project, user)
        if unsaved is not None:  # it may have been stored, with only the reply lost
            is_stored = latest > last_act and session.get_one(Answer, latest).position == unsaved
            last_act = latest if is_stored else 0
        undone = undo.undo(session, question, user, last_act)
        if undone:
            asked = session.get_one(Question, undone.question_id)
            document = lookup.at(session, question.project, undone.position)
    if undone is None and unsaved is None:
        changed = "Nothing was undone, since you have answered or undone something meanwhile."
        return page.draw(shows_why, changed if last_act or latest else "There is nothing to undo.")
    if undone is None or (asked.id == question.id and undone.kind is not Kind.DECISION):
        return page.draw(shows_why, "Undone.", undone=undone)
    act = "decision on" if undone.kind is Kind.DECISION else "answer to"
    what = f"your {act} “{asked.prompt or asked.key}” for document {document.halver_id}"
    return page.draw(shows_why, f"Undone: {what}.")


@router.post("/unskip")
def bring_back_skipped(page: LabelPage) -> Response:
    with page.site.database.write() as session:
        undo.bring_back_skipped(session, page.question, page.user)
    return page.draw(False)


@router.get("/text/{position}")
def text(
    page: LabelPage, position: RowId, shows_why: Annotated[bool, Query(alias="why")] = False
) -> Response:
    with page.site.database.read() as session:
        document = lookup.at(session, page.question.project, position)
        citation = citations.of(session, page.question.project, document)
    return render(
        page.request,
        "annotation/parts/document_text.html",
        question=page.question,
        document=document,
        citation=citation,
        pulls=page.marks(document, shows_why),
        shows_why=shows_why,
    )
