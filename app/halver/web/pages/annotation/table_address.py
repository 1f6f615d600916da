"""The address of the Documents table, which holds all that it shows."""

from collections.abc import Collection
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import Field

from halver.results.table.listing import AuditCell, DocumentQuery

_Count = Annotated[int, Field(ge=0, lt=2**31)]
_ONCE = "start", "batch", "labelled", "in_audit", "undone"


class TableAddress(DocumentQuery, AuditCell):
    show: list[str] | None = None
    """The columns beside the text. None leaves the choice to the page."""
    start: _Count = 0
    batch: _Count | None = None
    labelled: _Count | None = None
    in_audit: _Count = 0
    undone: bool = False
    """With the three before it, what was just done."""

    def fields(self, **changes: Any) -> list[tuple[str, Any]]:
        """For a link or a form, which goes back to the first page unless it says otherwise."""
        values = self.model_dump(exclude_defaults=True, exclude=set(_ONCE)) | changes
        listed = {name: v if isinstance(v, list) else [v] for name, v in values.items()}
        return [(name, v) for name, each in listed.items() for v in each if v not in (None, "")]

    def link(self, **changes: Any) -> str:
        return "?" + urlencode(self.fields(**changes))

    def toggled(self, condition: str, instead_of: Collection[str] = (), **changes: Any) -> str:
        """The link that drops this condition, or else adds it in the place of those others."""
        kept = [each for each in self.where if each != condition]
        if condition in self.where:
            return self.link(where=kept)
        return self.link(where=[*(e for e in kept if e not in instead_of), condition], **changes)
