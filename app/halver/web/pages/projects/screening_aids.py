"""The settings that help with screening: reasons for excluding, and words to highlight."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.annotation import highlights, reasons
from halver.projects import questions
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}")

_Text = Annotated[str, Form()]


@router.post("/reasons")
def save_reasons(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    seen: Seen = "",
    reason: Annotated[list[str] | None, Form()] = None,
    more: _Text = "",
    reworded: Annotated[str, Form(pattern="^(|rename|replace)$")] = "",
) -> Response:
    """Only the lead knows whether a retyped reason is the same one, so they are asked."""
    typed = [" ".join(name.split()) for name in reason or []]
    wanted = reasons.cleaned([name for name in [*typed, *more.splitlines()] if name.strip()])
    with site.database.write() as session:
        question = questions.locked(session, asked)
        refuse_if_changed(seen, question.reasons)
        used = reasons.in_use(session, question)
        retyped = {
            old: new
            for old, new in zip(question.reasons, typed, strict=False)
            if old in used and old not in wanted and new and new not in question.reasons
        }
        if retyped and not reworded:
            return render(request, "projects/parts/confirm_reasons.html", retyped=retyped)
        if reworded == "rename":
            reasons.rename(session, question, retyped)
        reasons.set_list(question, wanted)
    saved = render(request, "projects/parts/settings_reasons.html", question=question, is_new=True)
    saved.headers.update({"HX-Retarget": "#reasons-form", "HX-Reswap": "outerHTML"})
    return saved


@router.post("/highlights")
def save_highlights(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    seen: Seen = "",
    words_for: _Text = "",
    words_against: _Text = "",
) -> Response:
    with site.database.write() as session:
        question = questions.locked(session, asked)
        refuse_if_changed(seen, [question.words_for, question.words_against])
        question.words_for = highlights.from_text(words_for)
        question.words_against = highlights.from_text(words_against)
    return render(
        request, "projects/parts/settings_highlights.html", question=question, is_new=True
    )
