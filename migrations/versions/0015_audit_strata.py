"""An audit's sample may be spread over the labels in a column."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("audits", sa.Column("strata_column", sa.Text(), nullable=True))
