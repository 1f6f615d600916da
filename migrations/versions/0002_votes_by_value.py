"""Lets the desk count a person's answers by class without reading them."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_index("ix_votes_question_id_user_id_kind_answer_id", "votes")
    op.create_index(
        "ix_votes_question_id_user_id_kind_value_answer_id",
        "votes",
        ["question_id", "user_id", "kind", "value", "answer_id"],
    )
