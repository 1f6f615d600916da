"""Adding, merging and removing a question's classes."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from halver.annotation import progress
from halver.documents import lookup
from halver.projects import class_changes, class_merges, first_labels
from halver.results.audits.class_lock import changing_classes
from halver.store.projects import Question
from halver.web.api.dependencies import Caller, LeadQuestion
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}/classes", tags=["Classes"])


class NamedClass(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str


class NewClass(NamedClass):
    examples: list[str] = Field(
        default=[],
        max_length=first_labels.MOST_EXAMPLES,
        description="Ids of documents that you have read, and now give this label.",
    )
    keep_yes_and_no: bool = Field(
        default=False,
        description="Otherwise a Yes and No without answers give way to this class and `Other`.",
    )


class ClassMerge(NamedClass):
    into: str


class PresentClass(BaseModel):
    name: str
    label: str = Field(description="As answers and exports write it.")
    documents: int


class GoneClass(BaseModel):
    name: str
    merged_into: str | None = Field(description="Null where its answers no longer count.")


class ClassList(BaseModel):
    classes: list[PresentClass]
    former: list[GoneClass] = Field(description="Merged or removed. Each can be restored.")

    @classmethod
    def of(cls, session: Session, question: Question) -> "ClassList":
        classes, counts = question.classes, progress.tally(session, question).by_value
        return cls(
            classes=[
                PresentClass(name=name, label=classes.exported(value), documents=counts[value])
                for value, name in classes
            ],
            former=[
                GoneClass(
                    name=each["name"], merged_into=classes.names.get(classes.counts_as(v) or "")
                )
                for v, each in classes.former.items()
            ],
        )


@router.get("")
def list_classes(site: ThisSite, asked: LeadQuestion) -> ClassList:
    with site.database.read() as session:
        return ClassList.of(session, asked)


@router.post("", status_code=201)
def add_class(site: ThisSite, user: Caller, asked: LeadQuestion, new: NewClass) -> ClassList:
    with changing_classes(site.workspace, asked) as (session, question):
        examples = [lookup.with_id(session, question.project, i).position for i in new.examples]
        class_changes.add(session, question, [new.name], new.keep_yes_and_no)
        first_labels.give(session, question, user, new.name, examples)
        return ClassList.of(session, question)


@router.post("/merge")
def merge_class(site: ThisSite, asked: LeadQuestion, merge: ClassMerge) -> ClassList:
    """Its answers count as those of `into`, until it is restored."""
    with changing_classes(site.workspace, asked) as (session, question):
        value, into = (class_changes.called(question.classes, n) for n in (merge.name, merge.into))
        class_merges.merge(session, question, value, into)
        return ClassList.of(session, question)


@router.post("/remove")
def remove_class(site: ThisSite, asked: LeadQuestion, which: NamedClass) -> ClassList:
    """Its documents are asked again. Its answers stay in the log, and count if it is restored."""
    with changing_classes(site.workspace, asked) as (session, question):
        class_merges.remove(session, question, class_changes.called(question.classes, which.name))
        return ClassList.of(session, question)


@router.post("/restore")
def restore_class(site: ThisSite, asked: LeadQuestion, which: NamedClass) -> ClassList:
    """Reverses a merge or a removal. Answers that were given since then stay."""
    with changing_classes(site.workspace, asked) as (session, question):
        value = class_merges.formerly_called(question.classes, which.name)
        class_merges.restore(session, question, value)
        return ClassList.of(session, question)
