"""A lead can label many documents at once."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for table in ("answers", "labels"):
        op.add_column(table, sa.Column("batch", sa.Integer(), nullable=True))
    where = sa.text("batch IS NOT NULL")
    op.create_index(
        "ix_answers_batches",
        "answers",
        ["question_id", "batch", "kind", "origin"],
        sqlite_where=where,
        postgresql_where=where,
    )
