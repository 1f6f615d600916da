"""Classes can be merged and removed, and questions hidden and deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("questions", sa.Column("former_classes", sa.JSON()))
    op.add_column(
        "questions", sa.Column("hidden", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("questions", sa.Column("deleted_at", sa.DateTime()))
