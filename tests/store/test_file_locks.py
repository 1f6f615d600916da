from halver.settings import Settings
from halver.store import file_locks


def test_only_the_locks_that_nobody_holds_are_removed(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with file_locks.worker_lock(settings, "finished"):
        assert file_locks.live_workers(settings) == {"finished"}
    with file_locks.worker_lock(settings, "working"):
        assert file_locks.live_workers(settings) == {"working"}
        file_locks.remove_free(settings)
        assert len(list(settings.folder("locks").iterdir())) == 1
        assert file_locks.live_workers(settings) == {"working"}
