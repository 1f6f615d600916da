"""The main themes of a question's documents."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from halver.documents import themes
from halver.web.api.dependencies import LeadQuestion
from halver.web.site import ThisSite

router = APIRouter(prefix="/projects/{project}/questions/{question}", tags=["Classes"])


class ThemeExample(BaseModel):
    id: str
    text: str


class FoundTheme(BaseModel):
    name: str = Field(description="A suggestion for a class.")
    words: list[str]
    size: int = Field(description="An estimate, where `sampled` is below `documents`.")
    examples: list[ThemeExample]


class FoundThemes(BaseModel):
    themes: list[FoundTheme]
    documents: int = Field(description="Duplicates count once.")
    sampled: int
    uses_embeddings: bool = Field(description="False while they are off, or still being made.")


@router.get("/themes", responses={409: {"description": "Not ready. Ask again later."}})
def list_themes(
    site: ThisSite,
    asked: LeadQuestion,
    count: Annotated[int, Query(ge=2, le=themes.MOST_THEMES)] = themes.USUAL_COUNT,
) -> FoundThemes:
    """The largest first. The same documents give the same themes, and nothing is stored."""
    if (found := themes.find(site.workspace, asked, count)) is None:
        raise HTTPException(409, "The documents are still being prepared.", {"Retry-After": "5"})
    listed = [
        FoundTheme(
            name=theme.name,
            words=theme.words,
            size=theme.size,
            examples=[ThemeExample(id=each.halver_id, text=each.text) for each in theme.examples],
        )
        for theme in found.themes
    ]
    return FoundThemes.model_validate(found._asdict() | {"themes": listed})
