from datetime import timedelta

import pytest
from sqlalchemy import func, select, text

from halver.archives import tables
from halver.cleanup import deleting, housekeeping
from halver.errors import ConflictError, NotFoundError
from halver.projects import projects
from halver.store.projects import Project


def delete(study):
    project = study.project
    with study.database.write() as session:
        deleting.delete_project(session, project)
    return project


def remains(study, project):
    with study.database.read() as session:
        rows = sum(
            len(session.execute(tables.rows(t, (), project.id)).all()) for t in tables.archived()
        )
        return rows, session.scalar(select(func.count()).select_from(text("search_index")))


def test_a_deleted_project_keeps_its_name_and_comes_back_whole(busy_study):
    before, project = busy_study.export(), delete(busy_study)
    with pytest.raises(NotFoundError, match="is deleted"):
        busy_study.add_texts(["more"])
    with busy_study.database.write() as session:
        assert [p.name for p in projects.visible_to(session, busy_study.lead)] == ["other"]
        with pytest.raises(ConflictError, match="is deleted"):
            projects.create(session, "news", None)
        deleting.bring_back(session, project)
    assert busy_study.export() == before


def test_only_a_deleted_project_is_purged_and_then_nothing_of_it_is_left(busy_study):
    busy_study.export()
    cache = busy_study.workspace.features.files(busy_study.project).root
    with pytest.raises(ConflictError):
        deleting.purge(busy_study.workspace, busy_study.project.id)
    assert cache.exists()
    deleting.purge(busy_study.workspace, (project := delete(busy_study)).id)
    assert (remains(busy_study, project), cache.exists()) == ((0, 1), False)
    assert busy_study.add_texts(["anew"]).project.document_count == 1


def test_housekeeping_finishes_an_interrupted_purge_but_purges_nothing_else(
    busy_study, monkeypatch
):
    project = delete(busy_study)
    with busy_study.database.write() as session:
        session.get_one(Project, project.id).deleted_at -= timedelta(hours=1)
    whole = remains(busy_study, project)
    housekeeping.tidy(busy_study.workspace)
    assert remains(busy_study, project) == whole
    with monkeypatch.context() as killed:
        killed.setattr(deleting, "erase", lambda *_: None)
        deleting.purge(busy_study.workspace, project.id)
    housekeeping.tidy(busy_study.workspace)
    assert remains(busy_study, project) == (0, 1)
