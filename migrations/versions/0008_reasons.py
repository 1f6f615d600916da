"""Reasons for exclusion, and the words that are highlighted for and against inclusion."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("answers", sa.Column("reason", sa.Text(), nullable=True))
    for name in ("reasons", "words_for", "words_against"):
        op.add_column("questions", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
