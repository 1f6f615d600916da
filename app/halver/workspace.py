"""Everything that a use case needs from the installation."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from halver import failures
from halver.settings import Settings
from halver.store.schema import open_database

if TYPE_CHECKING:
    from halver.selection.feature_cache import FeatureCache
    from halver.selection.feature_files import Stage
    from halver.selection.service import SelectionService
    from halver.store.projects import Project

T = TypeVar("T")


class Workspace:
    """Loads the learning libraries on first use, so that commands without them start quickly."""

    def __init__(self, settings: Settings, is_server: bool = False) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self._is_server = is_server

    @cached_property
    def features(self) -> "FeatureCache":
        from halver.selection.feature_cache import FeatureCache

        in_child = self._build_in_child if self._is_server else None
        return FeatureCache(self.settings, self.database, in_child)

    @cached_property
    def selection(self) -> "SelectionService":
        from halver.selection.service import SelectionService

        return SelectionService(self.database, self.features)

    def _build_in_child(self, project: "Project", last: "Stage") -> None:
        from halver.processes import pool

        pool.run(partial(call_with_workspace, self.settings, _build, project, last))


def call_with_workspace(settings: Settings, function: Callable[..., T], *arguments: object) -> T:
    """`function(workspace, *arguments)`, for a child process, which opens the database itself."""
    failures.start_logging()
    workspace = Workspace(settings)
    try:
        return function(workspace, *arguments)
    finally:
        workspace.database.engine.dispose()


def _build(workspace: Workspace, project: "Project", last: "Stage") -> None:
    workspace.features.build(project, last)
