"""Blind screening: annotators do not learn who wrote a reference, or where it appeared."""

import re
from collections.abc import Iterable

from halver.errors import UserError
from halver.formats.references.fields import reference_columns
from halver.formats.vocabulary import key
from halver.store.projects import Project

_ABOUT_CONTENT = ("title", "abstract", "year", "keywords")
_ABOUT_ORIGIN = re.compile(
    "aut[eo]u?r|author(?!.?keyword)|editor|creator|contributor|inventor|researcher|orcid|affiliat|"
    "institution|organi[sz]ation|address|correspond|mail|funding|copyright|rights|journal|"
    "zeitschrift|revue|revista|periodical|source|publisher|publicationtitle|book|series|venue|"
    "conference|meeting|location|citation|cite|bibtex|^key$|note|extra|is[sb]n|coden|doi|url|link|"
    "pmc?id|pubmed|^eid$|accession|file|attachment"
)
# A tagged format has dozens of tags that name people, so only those known not to are shown.
_TAG = re.compile(r"[A-Z][A-Z\d]{1,3}(_\d+)?|%.")
_HARMLESS_TAGS = {"TY", "PT", "DT", "LA", "PY", "Y1", "KW", "MH", "OT", "DE", "M3"}


def revealing(project: Project, columns: Iterable[str]) -> list[str]:
    """Those of the columns that name a reference's authors or journal, or link to them."""
    columns = list(columns)
    fields = reference_columns([*project.columns, *columns])
    alone = {c for c in columns if reference_columns([c]).keys() & {*_ABOUT_CONTENT}}
    harmless = {fields.get(field) for field in _ABOUT_CONTENT} | alone | _HARMLESS_TAGS
    named = {fields.get("authors"), fields.get("journal")}
    return [
        column
        for column in columns
        if column not in harmless
        and (column in named or _TAG.fullmatch(column) or _ABOUT_ORIGIN.search(key(column)))
    ]


def check_visible(project: Project, columns: Iterable[str]) -> None:
    """For columns that annotators are about to see, as the text or beside it."""
    if project.is_blind and (found := revealing(project, columns)):
        raise UserError(
            f"Screening is blind, and the column “{found[0]}” could name the authors or the "
            "journal. Leave it out, or turn blind screening off in Settings."
        )


def turn_on(project: Project, text_columns: Iterable[str]) -> None:
    """The columns leave `shown_columns`, which every page, search and filter goes by."""
    if found := revealing(project, text_columns):
        raise UserError(
            f"The column “{found[0]}” is part of the text, so it cannot be hidden. "
            "Change the text columns on the Data page first."
        )
    project.blinded_columns = hidden = revealing(project, project.shown_columns)
    project.shown_columns = [c for c in project.shown_columns if c not in hidden]


def turn_off(project: Project) -> None:
    project.shown_columns = [*project.shown_columns, *(project.blinded_columns or [])]
    project.blinded_columns = None
