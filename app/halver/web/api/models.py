"""A question's model: its targets, its verdicts on new texts, and its file."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from halver.errors import UserError
from halver.results import targets, text_models
from halver.results.targets import TargetSettings
from halver.web.api.dependencies import LeadQuestion
from halver.web.rendering import download
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}", tags=["Quality"])

_Audit = Annotated[
    int | None, Query(ge=1, lt=2**31, description="Use the model that this audit froze.")
]


class NewTexts(BaseModel):
    texts: list[str] = Field(max_length=1000)


_LARGEST_TEXTS = 64 << 20
_BODY = {
    "required": True,
    "content": {"application/json": {"schema": NewTexts.model_json_schema()}},
}


class TextPrediction(BaseModel):
    label: str | None = Field(description="Null for an empty text.")
    score: float | None


class Predictions(BaseModel):
    predictions: list[TextPrediction]


async def _new_texts(request: Request, _: LeadQuestion) -> NewTexts:
    """By hand, since FastAPI would take in a large body before checking who sent it."""
    try:
        return NewTexts.model_validate(await request.json())
    except ValidationError as error:
        faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
    except (ValueError, RecursionError):
        raise UserError("The request is not valid JSON.") from None


@router.post("/predict", max_body_size=_LARGEST_TEXTS, openapi_extra={"requestBody": _BODY})
def predict(
    site: ThisSite,
    asked: LeadQuestion,
    new: Annotated[NewTexts, Depends(_new_texts)],
    audit: _Audit = None,
) -> Predictions:
    """Labels up to 1,000 texts, of 64 MB in all, without adding them to the project."""
    model = text_models.of_question(site.workspace, asked, audit)
    found = text_models.verdicts(model, model.prepared(new.texts))
    return Predictions(predictions=[TextPrediction(**verdict._asdict()) for verdict in found])


@router.get("/model")
def download_model(site: ThisSite, asked: LeadQuestion, audit: _Audit = None) -> Response:
    """One file, without a pickle or any document's text."""
    return download(text_models.download(site.workspace, asked, audit))


@router.get("/targets")
def show_targets(site: ThisSite, asked: LeadQuestion) -> TargetSettings:
    with site.database.read() as session:
        return TargetSettings.model_validate(targets.of(session, asked), from_attributes=True)


@router.patch("/targets")
def change_targets(site: ThisSite, asked: LeadQuestion, changes: TargetSettings) -> TargetSettings:
    with site.database.write() as session:
        changed = targets.change(session, asked, changes)
    return TargetSettings.model_validate(changed, from_attributes=True)
