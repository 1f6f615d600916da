import pytest

from halver.accounts import credentials
from halver.archives import backup, tables, values
from halver.errors import ConflictError
from halver.store.base import Base
from halver.store.people import CredentialKind
from tests.support import searching
from tests.support.study import Study


def back_up(study):
    (path := study.folder / "backup.zip").write_bytes(b"".join(backup.back_up(study.workspace)))
    return path


def everything(workspace):
    with workspace.database.read() as session:
        return {
            table.name: sorted(map(repr, session.execute(tables.rows(table, tables.NEVER_KEPT))))
            for table in Base.metadata.sorted_tables
        }


def assert_restored(study, elsewhere):
    token = study.secret()
    backup.restore(elsewhere, back_up(study))
    assert everything(elsewhere) == everything(study.workspace)
    restored = Study(elsewhere, study.folder)
    with elsewhere.database.read() as session:
        assert credentials.identify(session, token, CredentialKind.TOKEN).user.name == "Lead"
        assert len(searching.found(restored, "sugar")) == 1
    restored.answer(0, "0", restored.add_user("New"))  # new rows get ids that are free
    assert restored.labels()[0] == "0"


def test_a_backup_is_restored_on_sqlite(busy_study, elsewhere):
    assert_restored(busy_study, elsewhere)


@pytest.mark.backend("sqlite")
def test_a_backup_is_restored_on_postgres(busy_study, elsewhere):
    assert_restored(busy_study, elsewhere)


def test_a_backup_is_of_one_moment_while_people_label(busy_study, elsewhere, monkeypatch):
    before, to_line, written = everything(busy_study.workspace), values.to_line, []

    def label_meanwhile(row):
        written.append(row)
        busy_study.answer(3, len(written) % 2 == 0)
        return to_line(row)

    monkeypatch.setattr(values, "to_line", label_meanwhile)
    backup.restore(elsewhere, back_up(busy_study))
    assert everything(elsewhere) == before != everything(busy_study.workspace)


def test_a_restore_never_overwrites(busy_study):
    before = everything(busy_study.workspace)
    with pytest.raises(ConflictError):
        backup.restore(busy_study.workspace, back_up(busy_study))
    assert everything(busy_study.workspace) == before
