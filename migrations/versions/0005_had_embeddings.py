"""Remembers whether a project has had embeddings. For the existing ones that is not known."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("projects", sa.Column("had_embeddings", sa.Boolean(), nullable=True))
