"""Uploaded files, from the preview to the summary."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from halver.store.base import Base, now, owner_key, random_name


class ImportState(StrEnum):
    PREVIEW = "preview"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Import(Base):
    __tablename__ = "imports"

    id: Mapped[str] = mapped_column(primary_key=True, default=random_name)
    project_id: Mapped[int | None] = owner_key("projects", index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    file_names: Mapped[list[str]] = mapped_column(JSON, default=list)
    """All of them go in, or none."""
    plan: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """How each file is read, and what its labels mean."""
    state: Mapped[ImportState] = mapped_column(default=ImportState.PREVIEW, index=True)
    progress: Mapped[float] = mapped_column(default=0)
    messages: Mapped[list[str]] = mapped_column(JSON, default=list)
    """The summary when done, or the cause when failed."""
    created_at: Mapped[datetime] = mapped_column(default=now)
