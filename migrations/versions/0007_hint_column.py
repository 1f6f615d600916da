"""A question may lean on a column of another tool's labels."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("questions", sa.Column("hint_column", sa.Text(), nullable=True))
