"""Answers hold a reason's value, and the question its name."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column(
        "questions", sa.Column("reason_names", sa.JSON(), nullable=False, server_default="{}")
    )
