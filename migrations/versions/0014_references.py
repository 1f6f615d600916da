"""Screening may be blind, and shown columns no longer tell references apart."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("projects", sa.Column("blinded_columns", sa.JSON(), nullable=True))
    op.add_column("projects", sa.Column("parting_columns", sa.JSON(), nullable=True))
    upgrade_rows(op.get_bind(), None)


def upgrade_rows(connection: sa.Connection, project_id: int | None) -> None:
    """References that were apart stay so, or some would take on another's label."""
    projects = sa.table("projects", *map(sa.column, ["id", "shown_columns", "parting_columns"]))
    change = sa.update(projects).values(parting_columns=projects.c.shown_columns)
    connection.execute(change if project_id is None else change.where(projects.c.id == project_id))
