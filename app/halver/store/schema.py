"""Opens the database and brings its tables up to date."""

from filelock import FileLock
from sqlalchemy import inspect, text
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.resources import MIGRATIONS
from halver.settings import Settings
from halver.store.database import Database, database_url


def open_database(settings: Settings) -> Database:
    database = Database(database_url(settings), settings)
    with FileLock(settings.folder("locks") / "migration"):
        _migrate(database)
    return database


def upgrade_rows(session: Session, written_at: str, project_id: int | None) -> None:
    """Rewrite rows that came in from an earlier schema, as the migrations since then would have."""
    from alembic.script import ScriptDirectory

    later = ScriptDirectory(MIGRATIONS).iterate_revisions("head", written_at)
    for migration in reversed(list(later)):
        if hasattr(migration.module, "upgrade_rows"):
            migration.module.upgrade_rows(session.connection(), project_id)


def _migrate(database: Database) -> None:
    known = sorted(path.name.split("_")[0] for path in (MIGRATIONS / "versions").glob("*.py"))
    with database.read() as session:
        current = None
        if inspect(session.connection()).has_table("alembic_version"):
            current = session.scalar(text("SELECT version_num FROM alembic_version"))
    if current == known[-1]:
        return
    if current not in (None, *known):
        raise UserError("This database was written by a newer Halver. Upgrade Halver to open it.")

    from alembic import command, config  # slow to import, and seldom needed

    alembic = config.Config()
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with database.write() as session:  # one transaction: a killed migration leaves nothing behind
        alembic.attributes["connection"] = session.connection()
        command.upgrade(alembic, "head")
