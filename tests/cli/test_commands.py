import csv
import io
import json
import subprocess
import sys

import httpx
import pytest

from halver.accounts import users
from tests.support.corpus import is_oil, stories, write_texts
from tests.support.processes import eventually, free_port


def test_the_main_job(halver, tmp_path):
    """CI also runs this against installed copies, through HALVER_TEST_COMMAND."""
    halver.run("user", "add", "lead", "--admin")
    token = halver.run("user", "token", "lead")
    summary = halver.run(
        "import", write_texts(tmp_path / "in.csv", stories(100)), "--project", "Oil news"
    )
    assert "Added 100 documents" in summary

    server = halver.serve()
    with server.api(token) as api:
        assert api.get("/projects/Oil news").json() == {"documents": 100, "busy": False}
        url = "/projects/Oil news/questions/label"
        for _ in range(25):
            id = api.post(f"{url}/next").json()["id"]
            api.put(f"{url}/labels/{id}", json={"label": str(int(is_oil(id)))}).raise_for_status()
    with httpx.Client(base_url=server.url, trust_env=False, follow_redirects=True) as browser:
        assert "Oil news" in browser.get(halver.run("user", "link", "lead").strip()).text
        assert browser.get("/static/css/base.css").status_code == 200
    server.kill()

    labelled = list(csv.DictReader(io.StringIO(halver.run("export", "--project", "Oil news"))))
    assert [row["label"] for row in labelled] == [str(int(is_oil(row["id"]))) for row in labelled]
    assert len(labelled) == 25
    halver.run("export", "--project", "Oil news", "--all", "-o", "all.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    assert sum((row["label_predicted"] == "1") == is_oil(row["id"]) for row in rows) >= 95


@pytest.mark.backend("sqlite")
def test_each_start_prints_a_fresh_link_until_the_admin_has_a_password(halver, workspace):
    first = halver.serve()
    first.kill()
    second = halver.serve(first.port)
    assert httpx.get(first.link, trust_env=False).status_code == 401
    assert httpx.get(second.link, trust_env=False).status_code == 303
    second.popen.terminate()
    eventually(lambda: second.popen.poll() is not None)
    with workspace.database.write() as session:
        users.named(session, "admin").password_hash = users.hash_password("long enough")
    assert halver.serve().link is None


@pytest.mark.backend("sqlite")
def test_an_error_is_one_sentence(halver, study, tmp_path):
    study.add_texts(["some text"])
    for arguments, word in [
        (["export", "--project", "none"], "no project"),
        (["export", "--project", "news", "-o", "nowhere/out.csv"], "no folder “nowhere”"),
        (["export"], "--project"),
        (["import", "missing.csv", "--project", "p"], "does not exist"),
        (["import", "rows.csv", "--project", "a/b"], "slash"),
        (["import", "rows.csv", "--project", "p", "--text-column", "body"], "no column"),
        (["user", "add", "LEAD"], "already"),
        (["user", "token", "nobody"], "no user"),
    ]:
        done = halver.attempt(*arguments)
        [sentence] = done.stderr.decode().splitlines()
        assert (done.returncode > 0, done.stdout, word in sentence) == (True, b"", True), sentence


@pytest.mark.backend("sqlite")
def test_an_unreachable_database_is_one_sentence_without_its_password(halver):
    halver.environment["HALVER_DATABASE_URL"] = (
        f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db"
    )
    [sentence] = halver.attempt("user", "add", "someone").stderr.decode().splitlines()
    assert "database" in sentence and "hunter2" not in sentence


def test_help_loads_no_heavy_library():
    code = "import sys, halver.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "sqlalchemy", "fastapi", "dbos"} & set(loaded.stdout.split())
