"""What differs on Windows, on a Mac or at a host, as far as Linux can stand in for it."""

import mimetypes
import re
import socket
import sqlite3
from contextlib import closing

import httpx
import psycopg
import pytest

from halver.accounts import password_checks
from halver.errors import UserError
from halver.projects import readiness
from halver.workspace import Workspace
from tests.support.corpus import stories, write_texts
from tests.support.embedding_model import write_model
from tests.support.processes import eventually
from tests.support.web import Web

pytestmark = pytest.mark.backend("sqlite")


def test_halver_alone_starts_the_server(halver):
    halver.environment["BROWSER"] = "true"
    server = halver.spawn()
    assert httpx.get(eventually(lambda: server.link), trust_env=False).status_code == 303


def test_output_that_the_encoding_cannot_hold_fails_no_command(halver, tmp_path):
    halver.environment["PYTHONIOENCODING"] = "cp1252"
    file = write_texts(tmp_path / "新闻.csv", stories(3))
    done = halver.attempt("import", file, "--project", "新闻")
    assert (done.returncode, b"Added 3 documents" in done.stdout) == (0, True)


def test_scripts_keep_their_type_whatever_the_system_calls_them(study):
    mimetypes.add_type("text/plain", ".js")
    with closing(Web(study)) as web:
        served = web.stranger().get("/static/js/keys.js").headers["content-type"]
    assert served.startswith("text/javascript")


def test_an_old_sqlite_is_refused_at_the_start(settings, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UserError, match=r"3\.35 or newer"):
        Workspace(settings)


def test_sqlite_syncs_fully_and_its_log_stays_short_without_its_own_checkpoints(workspace):
    database, log = workspace.database, workspace.settings.data_dir / "halver.sqlite-wal"
    with database.write() as session:
        run = session.connection().exec_driver_sql
        assert [run(f"PRAGMA {p}").scalar() for p in ("fullfsync", "wal_autocheckpoint")] == [1, 0]
        run("CREATE TABLE filler (content)")
    for write in (database.write, database.write_bulk, database.write_unsynced):
        for _ in range(12):
            with write() as session:
                session.connection().exec_driver_sql("INSERT INTO filler VALUES (zeroblob(1e6))")
            assert log.stat().st_size < 6e6


def goes_on_with_words(halver, study):
    study.add_texts(stories(20))
    with halver.serve().api(study.secret()) as api:
        eventually(lambda: not api.get("/projects/news").json()["busy"])
    settings = study.workspace.settings
    wanted = settings.model_copy(update={"embeddings": halver.environment["HALVER_EMBEDDINGS"]})
    return readiness.of_features(Workspace(wanted), study.project).sentence


def test_without_onnxruntime_a_project_goes_on_with_words(halver, study, tmp_path):
    write_model(tmp_path / "model", seed=0)
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    paths = [str(tmp_path), halver.environment.get("PYTHONPATH", "")]
    halver.environment |= {"PYTHONPATH": ":".join(paths), "HALVER_EMBEDDINGS": f"{tmp_path}/model"}
    assert re.search("words alone.*onnxruntime", goes_on_with_words(halver, study))


def test_with_a_silent_hub_a_project_goes_on_with_words(halver, study, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        halver.environment |= {
            "HALVER_EMBEDDINGS": "some/model",
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "empty"),
            "HF_HUB_DOWNLOAD_TIMEOUT": "1",
        }
        assert re.search("words alone.*not be downloaded", goes_on_with_words(halver, study))


def test_behind_a_proxy_that_appends_a_guesser_cannot_choose_their_address(study, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "*")
    monkeypatch.setattr(password_checks, "TRIES_PER_ADDRESS", 2)

    def guess(number, seen_by_proxy):
        headers = {"X-Forwarded-For": f"192.0.2.{number}, {seen_by_proxy}"}
        form = {"name": f"user{number}", "password": "wrong"}
        return web.stranger().post("/sign-in", data=form, headers=headers).status_code

    with closing(Web(study)) as web:
        assert [guess(number, "198.51.100.1") for number in range(3)] == [401, 401, 429]
        assert guess(0, "198.51.100.2") == 401


def test_a_postgres_database_that_is_not_utf8_is_refused(halver, postgres):
    url = postgres.new_database("ENCODING SQL_ASCII TEMPLATE template0")
    halver.environment["HALVER_DATABASE_URL"] = url
    assert b"has the encoding SQL_ASCII" in halver.attempt("serve", "--no-browser").stderr


def test_a_role_that_may_not_create_a_schema_is_told_what_to_ask_for(halver, postgres):
    url = postgres.new_database()
    halver.environment["HALVER_DATABASE_URL"] = url.replace("halver@", "limited@")
    with psycopg.connect(url, autocommit=True) as administrator:
        administrator.execute("CREATE ROLE limited LOGIN; GRANT ALL ON SCHEMA public TO limited")
        said = halver.attempt("worker").stderr.decode()
        administrator.execute(said.partition("run: ")[2])
        halver.spawn("worker")
        eventually(lambda: administrator.execute("SELECT to_regclass('dbos.queues')").fetchone()[0])
