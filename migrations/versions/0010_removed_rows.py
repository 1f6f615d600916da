"""Rows can be removed, and each source file keeps how it was read."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_FILES = sa.table(
    "source_files", *map(sa.column, ("project_id", "position", "name")), sa.column("plan", sa.JSON)
)
_PLANS = sa.text(
    "SELECT CAST(plan AS TEXT) FROM imports WHERE project_id = :project AND state = 'done' "
    "ORDER BY created_at"
)
_FIRST_ROW = sa.text(
    "SELECT text, CAST(cells AS TEXT) FROM documents "
    "WHERE project_id = :project AND position >= :start ORDER BY position LIMIT 1"
)


def upgrade() -> None:
    op.create_table(
        "removed_rows",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("document_count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name="fk_removed_rows_project_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("project_id", "position", name="pk_removed_rows"),
    )
    op.add_column(
        "projects", sa.Column("cells_revision", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("projects", sa.Column("texts_changed_at", sa.DateTime(), nullable=True))
    for name in ("plan", "date_orders"):
        op.add_column(
            "source_files", sa.Column(name, sa.JSON(), nullable=False, server_default="{}")
        )
    upgrade_rows(op.get_bind(), None)


def upgrade_rows(connection: sa.Connection, project_id: int | None) -> None:
    """Imports name their files. Where names repeat, a file's first text tells which plan it had."""
    files = sa.select(_FILES.c.project_id, _FILES.c.position, _FILES.c.name)
    if project_id is not None:
        files = files.where(_FILES.c.project_id == project_id)
    for project, start, name in connection.execute(files).all():
        where = {"project": project, "start": start}
        imports = map(json.loads, connection.scalars(_PLANS, where))
        plans = [plan for each in imports for plan in each.get("files", []) if plan["name"] == name]
        if plans:
            text, cells = connection.execute(_FIRST_ROW, where).one()
            plan = next((p for p in plans if _text(p, json.loads(cells)) == text), plans[0])
            this = (_FILES.c.project_id == project) & (_FILES.c.position == start)
            connection.execute(sa.update(_FILES).where(this).values(plan=plan))


def _text(plan: dict[str, Any], cells: dict[str, Any]) -> str:
    return "\n\n".join(str(cells[c]) for c in plan["columns"]["text"] if cells.get(c))
