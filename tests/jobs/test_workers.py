import re
from contextlib import ExitStack

import pytest
from filelock import FileLock
from sqlalchemy import inspect, text

from halver.selection.feature_files import Piece, Stage
from tests.support.corpus import stories
from tests.support.processes import eventually

pytestmark = pytest.mark.backend("postgres")


def made_by(worker):
    return sorted(map(int, re.findall(r"Made the piece word-chunks-(\d+)", worker.output)))


def pieces_held_by_each_worker(study):
    query = "SELECT count(*) FROM dbos.workflow_status WHERE status='PENDING' GROUP BY executor_id"
    with study.database.read() as session:
        has_table = inspect(session.connection()).has_table("workflow_status", schema="dbos")
        return has_table and session.scalars(text(query)).all()


def test_two_workers_share_a_corpus_and_one_finishes_what_the_other_held_when_it_died(
    study, halver
):
    study.add_texts(stories(8000))
    features, project = study.workspace.features, study.project
    features.make(project, Piece(Stage.FIT))
    files = features.files(project)
    due = files.due()

    with ExitStack() as gates:
        for piece in due:  # so that none is finished before the kill
            gates.enter_context(FileLock(files.path(piece).with_suffix(".lock")))
        killed, survivor = halver.spawn("worker"), halver.spawn("worker")
        eventually(lambda: pieces_held_by_each_worker(study) == [2, 2])
        killed.kill()

    eventually(lambda: made_by(survivor) == [piece.start for piece in due])
    eventually(files.has_words)
    assert len(features.load(project).features) == 8000
