"""From dropped files, through their preview, to the first document."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData

from halver.errors import ConflictError
from halver.importing import existing_labels, intake, uploads
from halver.importing.plan import ImportPlan
from halver.importing.previews import Previews
from halver.projects import projects, questions, readiness
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Project, Question
from halver.web import uploaded
from halver.web.pages.dependencies import LeadProject, Me
from halver.web.pages.documents.preview_form import PreviewForm, wants_themes
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import Site, ThisSite

router = APIRouter()


async def _sent(request: Request, _: Me) -> FormData:
    return await request.form(max_files=0, max_fields=5000)


_Sent = Annotated[FormData, Depends(_sent)]


@router.post("/uploads", max_body_size=uploaded.LARGEST_BODY)
async def receive(request: Request, site: ThisSite, user: Me) -> Response:
    upload = await uploaded.documents(request, site, user, None, keeps_unreadable=True)
    return redirect(request, f"/uploads/{upload.id}")


@router.post("/projects/{project_id}/uploads", max_body_size=uploaded.LARGEST_BODY)
async def receive_more(
    request: Request, site: ThisSite, user: Me, project: LeadProject
) -> Response:
    upload = await uploaded.documents(request, site, user, project, keeps_unreadable=True)
    return redirect(request, f"/uploads/{upload.id}")


@router.get("/uploads/{import_id}")
def show(request: Request, site: ThisSite, user: Me, import_id: str) -> Response:
    upload, asked = _upload(site, user, import_id)
    if upload.state is ImportState.PREVIEW:
        stem = PurePath(upload.file_names[0].removesuffix(".gz")).stem
        with site.database.read() as session:
            name = projects.free_name(session, stem[:90] or "Project")
        previews = Previews(site.workspace, upload)
        form = PreviewForm(previews, FormData(previews.choices()), asked)
        return render(request, "documents/preview.html", upload=upload, name=name, **form.shown())
    project, plan = asked[0].project, ImportPlan.model_validate(upload.plan)
    with site.database.read() as session:
        question = existing_labels.question_for(session, project, plan.labels)
    here = f"/questions/{question.id}"
    if upload.state is ImportState.DONE and plan.text_change:
        return redirect(request, f"{here}/data?saved={upload.id}")
    if upload.state is ImportState.DONE and (
        site.workspace.features.files(project).has_words() or project.problem
    ):
        page = "themes" if "themes" in request.query_params else "label"
        return redirect(request, f"{here}/{page}?imported={upload.id}")
    return render(
        request,
        "documents/parts/import_progress.html" if is_htmx(request) else "documents/importing.html",
        upload=upload,
        changes_text=plan.text_change is not None,
        query="?themes" if "themes" in request.query_params else "",
        back=f"{here}/data" if project.document_count else "/",
        can_reopen=intake.can_reopen(site.workspace, upload),
        no_worker=None if readiness.has_worker(site.workspace) else readiness.NO_WORKER,
    )


@router.post("/uploads/{import_id}/again")
def mend(request: Request, site: ThisSite, user: Me, import_id: str) -> Response:
    intake.reopen(site.workspace, user, import_id)
    return redirect(request, f"/uploads/{import_id}")


@router.post("/uploads/{import_id}/preview")
def redraw(request: Request, site: ThisSite, user: Me, import_id: str, sent: _Sent) -> Response:
    upload, asked = _upload(site, user, import_id)
    if upload.state is not ImportState.PREVIEW:
        return redirect(request, f"/uploads/{import_id}")
    form = PreviewForm(Previews(site.workspace, upload), sent, asked)
    return render(request, "documents/parts/preview_files.html", upload=upload, **form.shown())


@router.post("/uploads/{import_id}")
def start(request: Request, site: ThisSite, user: Me, import_id: str, sent: _Sent) -> Response:
    upload, asked = _upload(site, user, import_id)
    if upload.state is ImportState.PREVIEW:
        form = PreviewForm(previews := Previews(site.workspace, upload), sent, asked)
        if form.was_read_again:
            raise ConflictError("The file reads differently now. Reload the page to check it.")
        plan, question = form.plan(), None if asked else form.question()
        previews.keep_choices([(name, str(value)) for name, value in sent.multi_items()])
        intake.begin(site.workspace, user, import_id, plan, str(sent.get("name", "")), question)
    return redirect(request, f"/uploads/{import_id}{'?themes' * wants_themes(sent)}")


def _upload(site: Site, user: User, import_id: str) -> tuple[Import, list[Question]]:
    """With its project's questions, once it has a project."""
    with site.database.read() as session:
        upload = uploads.owned_by(session, user, import_id)
        project = session.get(Project, upload.project_id) if upload.project_id else None
        return upload, questions.of_project(session, project) if project else []
