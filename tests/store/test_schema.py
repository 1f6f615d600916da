import subprocess
import sys

import pytest
from sqlalchemy import text

from halver.errors import UserError
from halver.resources import MIGRATIONS
from halver.settings import Settings
from halver.store.schema import open_database


def test_alembic_check_finds_the_migrations_complete(workspace, halver):
    command = [sys.executable, "-m", "alembic", "check"]
    done = subprocess.run(
        command, env=halver.environment, cwd=MIGRATIONS.parent, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_database_of_a_newer_halver_is_left_alone(workspace, settings):
    with workspace.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer Halver"):
        open_database(settings)


@pytest.mark.backend("sqlite")
def test_sqlite_commits_reach_the_disk_and_only_the_owner_can_read_them(workspace, settings):
    with workspace.database.write() as session:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [session.scalar(text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1]
    assert settings.data_dir.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/db", "sqlite://"])
def test_an_unusable_database_url_is_named(url, tmp_path):
    with pytest.raises(UserError, match="HALVER_DATABASE_URL"):
        open_database(Settings(data_dir=tmp_path, database_url=url))
