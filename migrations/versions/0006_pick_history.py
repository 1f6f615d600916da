"""Keeps every reading start instead of the latest, and makes old questions cautious."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_IN_PROJECT = "question_id IN (SELECT id FROM questions WHERE project_id = {})"
_MERGED_AWAY = """
SELECT position FROM documents
WHERE project_id = (SELECT project_id FROM questions WHERE id = :question) AND copy_of IN (
    SELECT COALESCE(merged.copy_of, merged.position) FROM merges
    JOIN documents AS merged USING (project_id, position)
    WHERE state = 'merged' AND project_id = (SELECT project_id FROM questions WHERE id = :question)
)
ORDER BY position
"""


def upgrade() -> None:
    with op.batch_alter_table("reading_starts") as table:
        table.drop_constraint("pk_reading_starts", type_="primary")
        table.create_primary_key("pk_reading_starts", ["question_id", "revision"])
    upgrade_rows(op.get_bind(), None)


def upgrade_rows(connection: sa.Connection, project_id: int | None) -> None:
    scope = "1 = 1" if project_id is None else _IN_PROJECT.format(project_id)
    # "standard" was stored whenever any target was saved, whether or not somebody chose it.
    cautious = f"UPDATE targets SET trust = 'cautious' WHERE trust = 'standard' AND {scope}"
    connection.execute(sa.text(cautious))

    starts = f"SELECT question_id, revision, conditions FROM reading_starts WHERE {scope}"
    this = "WHERE question_id = :question AND revision = :revision"
    for question, start, conditions in connection.execute(sa.text(starts)).all():
        key = {"question": question, "revision": start}
        size, row_filter, goal, classes, gave_evidence = json.loads(conditions)
        if not gave_evidence:
            connection.execute(sa.text(f"DELETE FROM reading_starts {this}"), key)
            continue
        new = {
            "goal": goal,
            "class_count": classes,
            "document_count": size,
            "row_filter": row_filter,
            "merged_away": connection.scalars(sa.text(_MERGED_AWAY), key).all(),
        }
        rewrite = sa.text(f"UPDATE reading_starts SET conditions = :new {this}")
        connection.execute(rewrite, key | {"new": json.dumps(new)})
