"""Making a question, answering it, and reading its model's verdicts."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from halver.annotation import answers, reasons
from halver.annotation.answers import Given
from halver.assignment import tasks
from halver.assignment.tasks import NoTask
from halver.cleanup import deleting_questions
from halver.documents import lookup
from halver.formats.table import ExportTable
from halver.formats.writers import WRITERS
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.results import predictions
from halver.results.audits import findings
from halver.results.audits.class_lock import changing_classes
from halver.store.answers import Kind
from halver.store.projects import Project, Question
from halver.web.api.dependencies import (
    Caller,
    DocumentId,
    IsLead,
    LeadProject,
    LeadQuestion,
    MemberProject,
    MemberQuestion,
)
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions", tags=["Questions"])

_TRY_LATER = {
    NoTask.HELD_BY_OTHERS: "Other people are reading the documents that are left.",
    NoTask.PREPARING: "The documents are still being prepared.",
}


class KeyedSettings(QuestionSettings):
    key: str = Field(description="Names the question here, and its column in exports.")

    @classmethod
    def of(cls, question: Question, for_lead: bool = True) -> "KeyedSettings":
        stored = {name: getattr(question, name) for name in cls.model_fields}
        hidden = {} if for_lead else {"hint_column": None}
        return cls.model_validate(stored | {"classes": question.class_names} | hidden)


class NextDocument(BaseModel):
    id: str
    text: str
    labels_used: int = Field(description="Labelled documents behind the model that picked it.")
    may_stop: bool = Field(description="Whether the goal's stopping rule is met.")
    reads_to_stop: int | None = Field(
        description="For `find-all`: how many more documents, this one included, until `may_stop` "
        "if none is a match. Null if reading alone cannot do it. With second opinions, only a lead "
        "who owes none gets it."
    )


class GivenLabel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    label: str = Field(description="`1` or `0`; with more than two classes, a class's name.")
    note: str | None = None
    reason: str | None = Field(default=None, description="With `0`: one of the question's reasons.")


@router.get("")
def list_questions(site: ThisSite, found: MemberProject, is_lead: IsLead) -> list[KeyedSettings]:
    with site.database.read() as session:
        return [
            KeyedSettings.of(each, is_lead) for each in questions.visible(session, found, is_lead)
        ]


@router.post("", status_code=201)
def create_question(site: ThisSite, found: LeadProject, new: KeyedSettings) -> KeyedSettings:
    questions.preload_hints(site.database, found, new.hint_column)
    with site.database.write() as session:
        return KeyedSettings.of(
            questions.create(session, session.get_one(Project, found.id), new.key, new)
        )


@router.patch("/{question}")
def change_question(
    site: ThisSite, asked: LeadQuestion, changes: QuestionSettings
) -> KeyedSettings:
    if "hint_column" in changes.model_fields_set:  # null is how the API itself writes none
        changes.hint_column = changes.hint_column or ""
    if "follows" in changes.model_fields_set:
        changes.follows = changes.follows or ""
    questions.preload_hints(site.database, asked.project, changes.hint_column)
    with changing_classes(site.workspace, asked) as (session, question):
        questions.configure(session, question, changes)
    return KeyedSettings.of(question)


@router.patch("/{question}/reasons")
def rename_reasons(site: ThisSite, asked: LeadQuestion, new_names: dict[str, str]) -> KeyedSettings:
    """Takes `{"old name": "new name"}`, and renames them in the list and on every answer."""
    with site.database.write() as session:
        reasons.rename(session, question := questions.locked(session, asked), new_names)
    return KeyedSettings.of(question)


@router.delete("/{question}", status_code=204)
def delete_question(site: ThisSite, asked: LeadQuestion) -> None:
    """With its answers. It can be brought back until it is purged."""
    findings.up_to_date(site.workspace, asked)
    with site.database.write() as session:
        deleting_questions.delete_question(session, asked)


@router.post("/{question}/undelete", status_code=204)
def bring_question_back(site: ThisSite, found: LeadProject, question: str) -> None:
    with site.database.write() as session:
        deleting_questions.bring_back(session, found, question)


@router.post("/{question}/purge", status_code=204)
def purge_question(site: ThisSite, found: LeadProject, question: str) -> None:
    """Remove a deleted question and its answers for good."""
    with site.database.write() as session:
        deleting_questions.purge(session, found, question)


@router.post(
    "/{question}/next",
    response_model=NextDocument,
    responses={
        204: {"description": "Nothing is left."},
        409: {"description": "What is left is held by others, or not ready. Ask again later."},
    },
)
def next_document(site: ThisSite, user: Caller, asked: MemberQuestion, is_lead: IsLead) -> Response:
    """Reserves a document. You get the same one again until you answer or skip it."""
    task = tasks.next_task(site.workspace, asked, user)
    if task is NoTask.FINISHED:
        return Response(status_code=204)
    if isinstance(task, NoTask):
        raise HTTPException(409, _TRY_LATER[task], {"Retry-After": "5"})
    document, figures = task.document, task.figures(is_lead)
    reply = NextDocument(
        id=document.halver_id,
        text=document.text,
        labels_used=task.labels_used,
        may_stop=task.may_stop,
        reads_to_stop=figures.reads_to_stop if figures else None,
    )
    # FastAPI would check a model again, in another thread.
    return Response(reply.model_dump_json(), media_type="application/json")


@router.put("/{question}/labels/{id:path}", status_code=204)
def put_label(
    site: ThisSite, user: Caller, asked: MemberQuestion, halver_id: DocumentId, given: GivenLabel
) -> None:
    """Returns once the answer is on disk. The same again changes nothing; another corrects it."""
    with site.database.write() as session:
        document = lookup.with_id(session, asked.project, halver_id)
        value = answers.written_value(asked, given.label)
        answer = Given(document.position, Kind.LABEL, value, note=given.note, reason=given.reason)
        answers.give(session, asked, user, answer)


@router.put("/{question}/skips/{id:path}", status_code=204)
def skip(site: ThisSite, user: Caller, asked: MemberQuestion, halver_id: DocumentId) -> None:
    """You are not handed this document again. It replaces any label that you gave it."""
    with site.database.write() as session:
        document = lookup.with_id(session, asked.project, halver_id)
        answers.give(session, asked, user, Given(document.position, Kind.SKIP))


@router.put("/{question}/unsure/{id:path}", status_code=204)
def unsure(site: ThisSite, user: Caller, asked: MemberQuestion, halver_id: DocumentId) -> None:
    """Leaves the document to a lead. It replaces any label that you gave it."""
    with site.database.write() as session:
        document = lookup.with_id(session, asked.project, halver_id)
        answers.give(session, asked, user, Given(document.position, Kind.UNSURE))


@router.get("/{question}/predictions", response_class=StreamingResponse)
def list_predictions(site: ThisSite, asked: LeadQuestion) -> Response:
    """JSON Lines of `id`, `label` and `score`. The last two are null without a model."""
    rows = (
        (halver_id, *verdict) for halver_id, verdict in predictions.by_id(site.workspace, asked)
    )
    writer = WRITERS["jsonl"]
    return StreamingResponse(
        writer.write(ExportTable(["id", "label", "score"], rows)), media_type=writer.media_type
    )
