"""Records roles and picks with the answers, decisions with the labels, and classes' identities."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_IN_PROJECT = "question_id IN (SELECT id FROM questions WHERE project_id = {})"
_SAME_DOCUMENT = "{0}.question_id = labels.question_id AND {0}.position = labels.position"

# The latest decision on a document stands if the label is what it says.
_LINK_DECISIONS = f"""
UPDATE labels SET decision_id = (
    SELECT answers.id FROM answers
    WHERE answers.value = labels.value AND answers.id = (
        SELECT MAX(decision.id) FROM answers AS decision
        WHERE decision.kind = 'decision' AND {_SAME_DOCUMENT.format("decision")}
    )
)
WHERE (question_id, position) IN (SELECT question_id, position FROM answers WHERE kind = 'decision')
    AND {{}}
"""

# A label that differs from a file's was a lead's correction. Where several people gave it, it is
# put down to one who leads today, or else to the first.
_MARK_CORRECTIONS = f"""
UPDATE answers SET role = 'lead' WHERE id IN (
    SELECT (
        SELECT votes.answer_id FROM votes
        JOIN users ON users.id = votes.user_id
        JOIN questions ON questions.id = votes.question_id
        LEFT JOIN members
            ON members.user_id = votes.user_id AND members.project_id = questions.project_id
        WHERE {_SAME_DOCUMENT.format("votes")} AND votes.value = labels.value
        ORDER BY CASE WHEN users.is_admin OR members.role = 'lead' THEN 0 ELSE 1 END, answer_id
        LIMIT 1
    )
    FROM labels
    WHERE decision_id IS NULL AND {{}} AND EXISTS (
        SELECT 1 FROM answers AS imported
        WHERE {_SAME_DOCUMENT.format("imported")}
            AND imported.user_id IS NULL AND imported.value != labels.value
    )
)
"""


def upgrade() -> None:
    role = sa.Enum("lead", "annotator", name="role", native_enum=False, length=16)
    op.add_column("answers", sa.Column("role", role))
    for table in ("reservations", "answers", "labels"):
        op.add_column(table, sa.Column("picked_at", sa.Integer()))
    op.add_column("labels", sa.Column("decision_id", sa.Integer()))
    for name, table, columns, condition in [
        ("ix_labels_decided", "labels", ["decision_id"], "decision_id IS NOT NULL"),
        ("ix_answers_decisions", "answers", ["user_id", "id"], "kind = 'decision'"),
    ]:
        where = sa.text(condition)
        op.create_index(
            name, table, ["question_id", *columns], sqlite_where=where, postgresql_where=where
        )
    op.add_column("questions", sa.Column("class_values", sa.JSON()))
    op.add_column("questions", sa.Column("next_class_value", sa.Integer()))
    upgrade_rows(op.get_bind(), None)


def upgrade_rows(connection: sa.Connection, project_id: int | None) -> None:
    scope = "1 = 1" if project_id is None else _IN_PROJECT.format(project_id)
    for statement in (_LINK_DECISIONS, _MARK_CORRECTIONS):
        connection.execute(sa.text(statement.format(scope)))
