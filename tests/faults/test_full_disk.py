import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from halver.failures import DISK_FULL, DISK_REFUSES
from tests.support import uploads
from tests.support.annotators import QUESTION, is_idle, label, truth
from tests.support.corpus import stories
from tests.support.processes import eventually

pytestmark = pytest.mark.backend("sqlite")

# The mount is the server's own, needs no privileges, and goes away with it.
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]
MOVE_TO_SMALL_DISK = 'cd "$0" && mount -t tmpfs -o size=40m tmpfs "$0" && cp -a . "$0" && exec "$@"'


class SmallDisk:
    def __init__(self, server, folder):
        self.folder = Path(f"/proc/{server.popen.pid}/root{folder}")
        self._filler = self.folder / "filler"

    def fill(self, leave=0):
        with self._filler.open("ab", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(1 << 20))
            file.truncate(os.fstat(file.fileno()).st_size - leave)

    def free(self):
        self._filler.unlink()


@pytest.fixture
def on_small_disk(study, halver, settings, tmp_path):
    try:
        subprocess.run([*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", tmp_path], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this system lets no process mount a disk of its own")
    token = study.add_texts(stories(500)).secret()
    study.workspace.features.build(study.project)
    study.database.engine.dispose()
    halver.wrapper = [*UNSHARE, "sh", "-c", MOVE_TO_SMALL_DISK, settings.data_dir]
    server = halver.serve()
    with server.api(token) as api:
        yield server, api, SmallDisk(server, settings.data_dir)


def label_until_refused(api):
    """How many answers were acknowledged, and the refusal."""
    count = 0
    while (reply := label(api, count)).is_success:
        count += 1
    return count, (reply.status_code, reply.json()["detail"])


def exported_labels(api):
    lines = api.get("/projects/news/export", params={"format": "csv"}).raise_for_status().text
    return [line.rpartition(",")[2] for line in lines.splitlines()[1:]]


def test_a_full_disk_stops_answers_imports_and_features_until_there_is_room(
    on_small_disk, tmp_path
):
    server, api, disk = on_small_disk
    import_id = uploads.send(api, tmp_path, stories(8000)).json()["id"]
    disk.fill(leave=400_000)
    uploads.begin(api, import_id, "more")
    failed = uploads.outcome(api, import_id)
    assert failed["messages"] == [f"The import failed, and nothing was added. {DISK_FULL}"]

    disk.fill(leave=200_000)
    count, refusal = label_until_refused(api)
    assert refusal == (503, DISK_FULL)
    assert uploads.send(api, tmp_path, stories(8000)).json() == {"detail": DISK_FULL}
    assert exported_labels(api) == [truth(number) for number in range(count)]

    [piece] = disk.folder.glob("cache/*/*/words")
    piece.rename(disk.folder / "mislaid")  # which frees no room to make it again
    eventually(lambda: re.search("(Background work failed|The job to make).*full", server.output))

    disk.free()
    eventually(piece.exists)
    label(api, count).raise_for_status()
    assert api.post(f"{QUESTION}/next").json()["labels_used"] == count + 1
    uploads.begin(api, uploads.send(api, tmp_path, stories(100)).json()["id"], "again")
    eventually(lambda: is_idle(api, "again"))
    assert api.get("/projects/again").json()["documents"] == 100
    assert (DISK_FULL in server.output, "refinery" in server.output) == (True, False)


def test_a_limit_on_file_size_refuses_an_answer_plainly_until_it_is_lifted(study, halver):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can change a running process's limits")
    token = study.add_texts(stories(500)).secret()
    study.database.engine.dispose()
    server, size = halver.serve(jobs=False), resource.RLIMIT_FSIZE
    before = resource.getrlimit(size)
    with server.api(token) as api:
        resource.prlimit(server.popen.pid, size, (300_000, before[1]))
        count, refusal = label_until_refused(api)
        assert (count > 0, refusal) == (True, (503, DISK_REFUSES))
        resource.prlimit(server.popen.pid, size, before)
        label(api, count).raise_for_status()
        assert exported_labels(api) == [truth(number) for number in range(count + 1)]
