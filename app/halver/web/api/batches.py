"""Labelling many documents at once."""

from typing import Annotated

from fastapi import APIRouter, Body, Path
from pydantic import BaseModel, Field

from halver.annotation import answers, batch_labels
from halver.documents import lookup
from halver.errors import NotFoundError
from halver.web.api.dependencies import Caller, LeadQuestion
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}/batches", tags=["Questions"])


class NewBatch(BaseModel):
    batch: int | None = Field(description="Null where no label had to change.")
    labelled: int = Field(description="Those that had this label already do not count.")
    in_audit: int = Field(description="Left out, since the open audit needs them to be read.")


@router.post("", status_code=201)
def label_at_once(
    site: ThisSite,
    user: Caller,
    found: LeadQuestion,
    ids: Annotated[list[str], Body()],
    label: Annotated[str, Body()],
    reason: Annotated[str | None, Body()] = None,
) -> NewBatch:
    """Such labels train the model, but are no evidence for stopping or in an audit."""
    batch_labels.check_size(len(ids))
    with site.database.read() as session:
        positions = lookup.positions_of(session, found.project, ids)
    if unknown := [each for each in ids if each not in positions]:
        raise NotFoundError(f"There is no document “{unknown[0]}”, so none was labelled.")
    value = answers.written_value(found, label)
    with site.database.write() as session:
        done = batch_labels.give(session, found, user, positions.values(), value, reason)
    return NewBatch(**done._asdict())


@router.delete("/{batch}", status_code=204)
def undo_batch(
    site: ThisSite, user: Caller, found: LeadQuestion, batch: Annotated[int, Path(ge=0, lt=2**31)]
) -> None:
    """Each document gets back the label that it had, unless it has been answered since."""
    with site.database.write() as session:
        batch_labels.undo(session, found, user, batch)
