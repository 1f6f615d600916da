"""Sending files, checking how they read, and importing them."""

from dataclasses import fields
from typing import Annotated

from fastapi import APIRouter, Body, Path, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from halver.dates import DateOrder
from halver.errors import ConflictError, NotFoundError, UserError
from halver.formats.options import ReadOptions
from halver.importing import intake, uploads
from halver.importing.file_preview import Preview
from halver.importing.opened import naming
from halver.importing.plan import FilePlan, ImportPlan, KnownIds, LabelPlan, date_orders
from halver.importing.previews import Previews
from halver.projects.questions import QuestionSettings
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.web import multipart, uploaded
from halver.web.api.dependencies import Caller, LeadProject
from halver.web.site import Site, ThisSite

router = APIRouter(tags=["Importing"])

_FORM = multipart.described(
    {"type": "array", "items": {"type": "string", "format": "binary"}},
    *(option.name for option in fields(ReadOptions)),
)


class Upload(BaseModel):
    id: str
    state: ImportState
    progress: float
    messages: list[str] = Field(description="The summary when done, or the cause when failed.")
    files: list[Preview] = Field(description="How each file reads, until the import starts.")


class ChosenColumns(BaseModel):
    """What is left out is guessed, except for `label`."""

    model_config = ConfigDict(extra="forbid")

    text: list[str] = []
    id: str | None = Field(default=None, description='"" lets Halver number the rows.')
    label: str | None = None
    known_ids: KnownIds | None = Field(
        default=None,
        description="A row whose id the project has: `update` its document if the texts agree, "
        "`overwrite` it whatever its text, or `add` it as new. Default: update by `halver_id`, "
        "and add by other ids.",
    )
    date_order: DateOrder | dict[str, DateOrder] = Field(
        default={}, description="For the file's `open_dates`: one for all, or one for each column."
    )


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    project: str = Field(default="", description="The name, for a new project.")
    question: QuestionSettings | None = Field(default=None, description="For a new project.")
    columns: ChosenColumns | list[ChosenColumns] = Field(
        default=ChosenColumns(), description="For every file, or a list with an entry for each."
    )
    labels: LabelPlan = LabelPlan()


@router.post("/uploads", status_code=201, max_body_size=uploaded.LARGEST_BODY, openapi_extra=_FORM)
async def upload_for_a_new_project(request: Request, site: ThisSite, user: Caller) -> Upload:
    """Nothing is imported yet. The answer shows how each file reads."""
    upload = await uploaded.documents(request, site, user, None)
    return await run_in_threadpool(described, site, upload)


@router.post(
    "/projects/{project}/uploads",
    status_code=201,
    max_body_size=uploaded.LARGEST_BODY,
    openapi_extra=_FORM,
)
async def upload_more(request: Request, site: ThisSite, user: Caller, found: LeadProject) -> Upload:
    """The same, for files that are to be added to a project."""
    upload = await uploaded.documents(request, site, user, found)
    return await run_in_threadpool(described, site, upload)


@router.get("/uploads/{import_id}")
def upload_state(site: ThisSite, user: Caller, import_id: str) -> Upload:
    return described(site, _owned(site, user, import_id))


@router.put("/uploads/{import_id}/files/{number}")
def read_differently(
    site: ThisSite,
    user: Caller,
    import_id: str,
    number: Annotated[int, Path(ge=0, description="The first file is 0.")],
    options: Annotated[dict[str, str], Body(examples=[{"separator": "semicolon"}])],
) -> Preview:
    """Send the `option` of any of the file's `guesses`, with one of its `choices`."""
    upload = intake.reopen(site.workspace, user, import_id)
    if upload.state is not ImportState.PREVIEW:
        raise ConflictError("This import has started already.")
    if number >= len(upload.file_names):
        raise NotFoundError("The upload has no such file.")
    if unknown := options.keys() - {option.name for option in fields(ReadOptions)}:
        raise UserError(f"There is no option {min(unknown)!r}.")
    return Previews(site.workspace, upload).read(number, ReadOptions.from_form(options))


@router.post("/uploads/{import_id}/import", status_code=202)
def start_import(site: ThisSite, user: Caller, import_id: str, choices: Choices) -> Upload:
    """All of the files go in, or none. Ask for the upload until it is `done` or `failed`.

    A failed upload keeps its files for a day, and can be started again with other choices.
    """
    upload = intake.reopen(site.workspace, user, import_id)
    if upload.state is ImportState.PREVIEW:
        files = _file_plans(Previews(site.workspace, upload).all(), choices.columns)
        plan = ImportPlan(files=files, labels=choices.labels)
        upload = intake.begin(
            site.workspace, user, import_id, plan, choices.project, choices.question
        )
    return described(site, upload)


def _file_plans(
    previews: list[Preview], given: ChosenColumns | list[ChosenColumns]
) -> list[FilePlan]:
    each = given if isinstance(given, list) else [given] * len(previews)
    if len(each) != len(previews):
        raise UserError(f"`columns` needs an entry for each of the {len(previews)} files.")
    plans = []
    for preview, columns in zip(previews, each, strict=True):
        with naming(preview.name, len(previews)):
            guessed = [column for column in preview.chosen.text if column != columns.label]
            id_column = preview.chosen.id if columns.id is None else columns.id
            plan = preview.plan(
                columns.text or guessed, id_column, columns.label, columns.known_ids
            )
            plan.date_orders = date_orders(columns.date_order, preview.columns)
            plans.append(plan)
    return plans


def _owned(site: Site, user: User, import_id: str) -> Import:
    with site.database.read() as session:
        return uploads.owned_by(session, user, import_id)


def described(site: Site, upload: Import) -> Upload:
    is_waiting = upload.state is ImportState.PREVIEW
    return Upload(
        id=upload.id,
        state=upload.state,
        progress=upload.progress,
        messages=upload.messages,
        files=Previews(site.workspace, upload).all() if is_waiting else [],
    )
