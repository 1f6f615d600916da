"""How a row's dotted columns were nested in its file."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("documents", sa.Column("nesting", sa.JSON(none_as_null=True), nullable=True))
