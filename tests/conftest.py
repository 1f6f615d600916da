import os

import pytest

from halver.settings import Settings
from halver.workspace import Workspace
from tests.support.postgres import Postgres
from tests.support.processes import Halver
from tests.support.study import Study
from tests.support.web import Web


def pytest_configure():
    for name in list(os.environ):  # never touch the developer's own installation
        if name.startswith("HALVER_") and not name.startswith("HALVER_TEST_"):
            del os.environ[name]


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("backend")
        metafunc.parametrize("backend", only.args if only else ["sqlite", "postgres"])


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def settings(request, backend, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if backend == "postgres" else None
    return Settings(data_dir=tmp_path / "data", database_url=url, embeddings="off")


@pytest.fixture
def workspace(settings):
    workspace = Workspace(settings)
    yield workspace
    workspace.database.engine.dispose()


@pytest.fixture
def study(workspace, tmp_path):
    return Study(workspace, tmp_path)


@pytest.fixture
def other_process(settings, study):
    """The same study as another server process would see it."""
    workspace = Workspace(settings)
    yield Study(workspace, study.folder)
    workspace.database.engine.dispose()


@pytest.fixture
def halver(settings, tmp_path):
    installation = Halver(settings, tmp_path)
    yield installation
    installation.close()


@pytest.fixture
def web(study):
    served = Web(study)
    yield served
    served.close()
