"""Whether tags were left in a file's texts. Until now they always were."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "source_files",
        sa.Column("keeps_markup", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
