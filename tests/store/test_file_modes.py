"""Other users of the machine can read nothing, even in a folder that is open to them."""

import sqlite3
from contextlib import closing

import pytest

from halver.settings import Settings
from halver.workspace import Workspace
from tests.support.processes import eventually

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def settings(backend, tmp_path):
    for folder in (tmp_path / "data", tmp_path / "data" / "uploads"):
        folder.mkdir()
        folder.chmod(0o755)
    return Settings(data_dir=tmp_path / "data", embeddings="off")


def open_to_others(folder):
    found = [path for path in folder.iterdir() if path.stat().st_mode & 0o077]
    return {path.name for path in found if path.stat().st_size}


def test_a_running_server_keeps_everything_private(settings, study, halver):
    with halver.serve().api(study.add_texts(["some text"]).secret()) as api:
        api.post("/uploads", files={"file": ("a.csv", "text\nOil rose.")}).raise_for_status()
        eventually((settings.data_dir / "jobs.sqlite").exists)
        assert open_to_others(settings.data_dir) <= {"address"}
    assert settings.data_dir.stat().st_mode & 0o777 == 0o755


def test_an_existing_database_elsewhere_is_made_private_with_its_logs(tmp_path):
    (folder := tmp_path / "shared").mkdir()
    with closing(sqlite3.connect(folder / "ours.db")) as earlier:
        earlier.executescript("PRAGMA journal_mode=WAL; CREATE TABLE other (a)")
        for path in folder.iterdir():
            path.chmod(0o644)
        assert open_to_others(folder) == {"ours.db", "ours.db-wal", "ours.db-shm"}
        url = f"sqlite:///{folder / 'ours.db'}"
        Workspace(Settings(data_dir=tmp_path / "data", database_url=url)).database.engine.dispose()
        assert open_to_others(folder) == set()
