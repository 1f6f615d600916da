"""tests/jobs/test_durability.py kills imports."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from filelock import FileLock

from benchmarks.kills.trial import Trial
from halver.selection.feature_files import Stage
from halver.workspace import Workspace
from tests.support.annotators import QUESTION, Annotators, is_idle, label
from tests.support.corpus import stories
from tests.support.processes import eventually
from tests.support.study import Study

DIES_WHILE_MIGRATING = """
import os, signal
from sqlalchemy import Engine, event
from halver.cli.main import app

@event.listens_for(Engine, "after_cursor_execute")
def die(_connection, _cursor, statement, *_):
    if "CREATE TABLE documents" in statement:
        os.kill(os.getpid(), signal.SIGKILL)

app(["worker"])
"""


def finished_workflows(study):
    with closing(sqlite3.connect(study.workspace.settings.data_dir / "jobs.sqlite")) as jobs:
        return set(jobs.execute("SELECT workflow_uuid FROM workflow_status WHERE status='SUCCESS'"))


@pytest.mark.backend("sqlite")
def test_a_server_killed_during_labelling_loses_no_answer(study, halver):
    study.add_texts(stories(2000))
    server = halver.serve(jobs=False)
    with Annotators(study, [server]) as team:
        team.wait_for_answers(20)
        server.kill()
        halver.serve(server.port, jobs=False)
        team.wait_for_answers(10)
    assert (team.refusals, team.lost(study)) == ([], [])


def test_kills_at_random_moments_lose_no_answer_and_store_none_by_halves(settings):
    tally = Trial(settings, seed=0).run(kills=5)
    assert tally["Acknowledged"] >= 5
    assert (tally["Lost"], tally["Half stored"]) == (0, 0)


def test_a_killed_migration_is_done_again_by_the_next_start(halver, settings, tmp_path):
    killed = subprocess.run([sys.executable, "-c", DIES_WHILE_MIGRATING], env=halver.environment)
    assert killed.returncode == -signal.SIGKILL

    workspace = Workspace(settings)
    assert Study(workspace, tmp_path).add_texts(stories(3)).labels() == ["", "", ""]
    workspace.database.engine.dispose()


@pytest.mark.backend("sqlite")
def test_features_come_back_after_a_killed_build_a_damaged_piece_and_a_deleted_cache(study, halver):
    study.add_texts(stories(5100))  # too many for a request to make the features itself
    files = study.workspace.features.files(study.project)
    first, *_, last = (files.path(piece) for piece in files.pieces(Stage.WORD_CHUNKS))
    last.parent.mkdir(parents=True)
    with FileLock(last.with_suffix(".lock")):  # keeps the build from ending
        server = halver.serve()
        eventually(first.exists)
        server.kill()
    finished = finished_workflows(study)  # the next start prunes them
    assert finished
    whole = first.read_bytes()
    first.write_bytes(whole[:-500] + bytes(500))

    with halver.serve().api(study.secret()) as api:

        def labels_used():
            picked = api.post(f"{QUESTION}/next").raise_for_status().json()
            label(api, picked["id"]).raise_for_status()
            return picked["labels_used"]

        eventually(lambda: is_idle(api) and not finished & finished_workflows(study))
        for halver_id in "01":
            label(api, halver_id).raise_for_status()
        assert labels_used() == 2
        joined = study.workspace.features.load(study.project)
        expected = joined.featurizer.transform(stories(5100)[:1700]).to_arrays()
        assert joined.features.squared_lengths["stems"][:1700] == pytest.approx(
            expected["stems.squared"]
        )

        shutil.rmtree(files.root.parent)
        assert labels_used() == 3
        eventually(files.has_words)
