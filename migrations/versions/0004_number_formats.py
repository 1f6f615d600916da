"""Keeps which cells of a workbook were numbers, dates or booleans, for the Excel export."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("documents", sa.Column("number_formats", sa.JSON(), nullable=True))
