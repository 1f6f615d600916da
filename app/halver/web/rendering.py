"""Pages, redirects and downloads."""

from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from halver import dates
from halver.annotation import reasons
from halver.formats.limits import MAX_FILE_BYTES
from halver.formats.references.fields import holds_references
from halver.formats.references.sections import sections_of
from halver.formats.table import cell_text
from halver.formats.vocabulary import says_no_abstract
from halver.formats.writers import WRITERS
from halver.learning.goals import GOALS
from halver.learning.strategies import STRATEGIES
from halver.resources import TEMPLATES
from halver.results.export.files import Export
from halver.results.report import written_figures
from halver.results.table.names import ColumnNames
from halver.store.classes import YES, Classes
from halver.store.filters import TESTS
from halver.web import document_links, excerpts, markdown, stale_forms
from halver.web.site import site_of

_NUMBER_KEYS = 9
_TONES = 10


def tone(classes: Classes, value: str | None) -> str:
    """The CSS class of a class's colour. It follows the value, so it outlasts other classes."""
    if value not in classes.names:
        return ""
    if classes.are_two:
        return "yes" if value == YES else "no"
    return f"tone-{int(value) % _TONES}"


_templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"goals": GOALS, "strategies": STRATEGIES, "writers": WRITERS}
_templates.globals |= {"max_bytes": MAX_FILE_BYTES, "tests": TESTS}
_templates.globals["write"] = written_figures
_templates.globals["exclusion"] = reasons
_templates.globals["column_names"] = ColumnNames
_templates.globals["links"] = document_links
_templates.filters |= {
    "markdown": markdown.to_html,
    "cell": cell_text,
    "date_readings": dates.in_words,
    "digest": stale_forms.digest,
    "excerpt": excerpts.excerpt,
    "highlight": excerpts.highlight,
    "with_pulls": excerpts.with_pulls,
    "title_and_body": excerpts.title_and_body,
    "tone": tone,
    "title_and_abstract": excerpts.title_and_abstract,
    "sections": sections_of,
    "number": "{:,}".format,
    "counted": written_figures.counted,
    "moment": "{:%Y-%m-%d %H:%M} UTC".format,
}
_templates.tests |= {"references": holds_references, "no_abstract": says_no_abstract}
_templates.tests["crowded"] = lambda classes: len(classes) > _NUMBER_KEYS


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> Response:
    page = _templates.get_template(template).render(
        root=site_of(request).prefix,
        person=getattr(request.state, "person", None),
        csrf=getattr(request.state, "csrf", ""),
        is_lead=getattr(request.state, "is_lead", False),
        all_questions=getattr(request.state, "questions", []),
        **context,
    )
    return HTMLResponse(page.encode(errors="replace"), status)  # a cell may hold half an emoji


def redirect(request: Request, path: str) -> Response:
    url = site_of(request).prefix + path
    if is_htmx(request):
        return Response(headers={"HX-Redirect": url})
    return RedirectResponse(url, 303)


def download(export: Export) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(export.file_name, safe='')}"
    return StreamingResponse(
        export.chunks, media_type=export.media_type, headers={"Content-Disposition": disposition}
    )
