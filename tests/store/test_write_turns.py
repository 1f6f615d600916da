import os
import threading

import pytest
from sqlalchemy import func, select, text

from halver.importing import storing
from halver.store.projects import Project
from halver.store.write_turns import WriteTurns

_FULL = 2


def test_bulk_work_of_another_process_waits_for_an_urgent_writer(tmp_path):
    ours, theirs = (WriteTurns(tmp_path / "halver.sqlite") for _ in range(2))
    order = []

    def bulk():
        with theirs.bulk():
            order.append("bulk")

    waiting = threading.Thread(target=bulk)
    with ours.urgent():
        waiting.start()
        waiting.join(0.1)
        order.append("urgent")
    waiting.join()
    assert order == ["urgent", "bulk"]


def test_an_urgent_writer_does_not_wait_for_ever_on_suspended_bulk_work(tmp_path):
    ours, theirs = (WriteTurns(tmp_path / "halver.sqlite") for _ in range(2))
    went_on = threading.Event()

    def urgent():
        with ours.urgent():
            went_on.set()

    with theirs.bulk():
        threading.Thread(target=urgent).start()
        assert went_on.wait(30)


@pytest.mark.backend("sqlite")
def test_batches_shrink_once_someone_else_writes(study, other_process, settings):
    database, sizes = study.database, []
    os.utime(settings.data_dir / "halver.sqlite-turn", (0, 0))  # the file's clock is coarse
    for batch in storing.in_batches([{"text": "short"}] * 1300, database):
        with database.write_bulk():
            sizes.append(len(batch))
        if len(sizes) == 2:
            other_process.add_user("Ann")
    assert sizes == [400, 400, 400, 50, 50]


def test_a_bulk_write_is_all_or_nothing(workspace):
    with workspace.database.write_bulk() as session:
        session.add(Project(name="kept"))
    with pytest.raises(KeyboardInterrupt), workspace.database.write_bulk() as session:
        session.add(Project(name="lost"))
        session.flush()
        raise KeyboardInterrupt
    with workspace.database.read() as session:
        assert session.scalars(select(Project.name)).all() == ["kept"]


@pytest.mark.backend("sqlite")
def test_answers_reach_the_disk_however_a_bulk_write_has_ended(workspace):
    def synchronous():
        with workspace.database.write() as session:
            return session.scalar(text("PRAGMA synchronous"))

    with workspace.database.write_bulk() as session:
        session.scalar(select(func.count(Project.id)))
    assert synchronous() == _FULL
    with pytest.raises(ZeroDivisionError), workspace.database.write_bulk():
        raise ZeroDivisionError
    assert synchronous() == _FULL
