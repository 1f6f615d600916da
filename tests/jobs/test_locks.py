from halver.jobs import locks
from halver.settings import Settings


def test_only_the_locks_that_nobody_holds_are_removed(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with locks.building_features(settings, "finished"):
        assert locks.is_being_built(settings, "finished")
    with locks.building_features(settings, "under way"):
        locks.remove_free(settings)
        assert len(list(settings.folder("locks").iterdir())) == 1
        assert locks.is_being_built(settings, "under way")
        assert not locks.is_being_built(settings, "finished")
