"""Renders guidelines. HTML in them stays text, and scripts and images are never loaded."""

from functools import lru_cache
from time import thread_time

from markdown_it import MarkdownIt
from markdown_it.ruler import StateBase
from markupsafe import Markup, escape

# Deep brackets, quotes or wide tables can take half a minute, and repeated links 150 MB.
_MOST_CPU_SECONDS = 0.5
_MOST_LINK_CHARACTERS = 500_000


def _check_time(state: StateBase, *_: object) -> bool:
    """A rule that matches nothing. The parser tries it at each line and each piece of markup."""
    if thread_time() > state.env["deadline"]:
        raise TimeoutError
    return False


_renderer = MarkdownIt("js-default", {"breaks": True}).disable("image")
_renderer.inline.ruler.before("text", "time", _check_time)
_renderer.block.ruler.before(
    "table", "time", _check_time, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)


@lru_cache(maxsize=64)  # every labelling screen shows them
def to_html(text: str) -> Markup:
    """Markdown that is too costly to render is shown as it was typed."""
    as_typed = Markup("<br>\n").join(map(escape, text.splitlines()))
    try:
        tokens = _renderer.parse(text, {"deadline": thread_time() + _MOST_CPU_SECONDS})
    except TimeoutError:
        return as_typed
    links = (child.attrs.values() for token in tokens for child in token.children or ())
    if sum(len(str(value)) for link in links for value in link) > _MOST_LINK_CHARACTERS:
        return as_typed
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the CSP would refuse
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # below the page's own headings
    return Markup(_renderer.renderer.render(tokens, _renderer.options, {}))
