"""Knows which imports and feature pieces are due.

It shares the interpreter with a server's requests, so a look that finds nothing new costs one
query and a few `stat` calls, however many projects there are.
"""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from sqlalchemy import func, select

from halver.labelling.importing import uploads
from halver.labelling.workspace import Workspace
from halver.selection.feature_files import WORD_STAGES, FeatureFiles, Piece
from halver.store.imports import Import, ImportState
from halver.store.projects import Project

_FOLDERS_PER_LOOK = 25
_RECHECK_SECONDS = 600
_REFUSED_SECONDS = 60
_CLOCK_TICK_SECONDS = 2  # a folder's time may not show a second change that follows this soon

_IN_USE = (Project.deleted_at.is_(None), Project.document_count > 0)
_IS_RUNNING = Import.state == ImportState.RUNNING
# A corpus only grows, so these sums change with any project's documents.
_GLANCE = select(
    select(func.max(Import.created_at)).filter_by(state=ImportState.PREVIEW).scalar_subquery(),
    select(func.count()).where(_IS_RUNNING).scalar_subquery(),
    func.sum(Project.id),
    func.sum(Project.document_count),
).where(*_IN_USE)


class Lookout:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._started = time.time()
        self._sums: object = None
        self._files: dict[str, FeatureFiles] = {}
        """By the corpus's version."""
        self._patrol: Iterator[str] = iter(())
        self._whole: dict[str, object] = {}
        """What the folders looked like when their corpora lacked nothing."""
        self._open: set[str] = set()
        self.running_imports = 0
        self.latest_preview: datetime | None = None

    def look(self) -> bool:
        """Whether there is new work."""
        with self._workspace.database.engine.connect() as connection:
            self.latest_preview, imports, *sums = connection.execute(_GLANCE).one()
        is_new: bool = imports != self.running_imports
        if sums != self._sums:
            self._list_projects()
            self._sums = sums
        self.running_imports = imports
        for version in itertools.islice(self._patrol, min(len(self._files), _FOLDERS_PER_LOOK)):
            files = self._files[version]
            if version in self._open or self._whole.get(version) == _stamp(files):
                continue
            if self._due(version):
                self._open.add(version)
                is_new = True
        return is_new

    def has_work(self) -> bool:
        return bool(self.running_imports or self._open)

    def imports(self) -> list[str]:
        """Those that no process is carrying out."""
        if not self.running_imports:
            return []
        with self._workspace.database.read() as session:
            running = session.scalars(select(Import.id).where(_IS_RUNNING)).all()
        return [each for each in running if not uploads.is_attended(self._workspace, each)]

    def pieces(self) -> list[tuple[Project, list[Piece]]]:
        due = {version: self._due(version) for version in self._open}
        self._open = {version for version in due if due[version]}
        return [(self._files[version].project, due[version]) for version in self._open]

    def _list_projects(self) -> None:
        with self._workspace.database.read() as session:
            projects = session.scalars(select(Project).where(*_IN_USE).order_by(Project.id.desc()))
            files = {each.corpus_version: self._workspace.features.files(each) for each in projects}
        new_first = sorted(files, key=self._files.__contains__)
        self._files, self._patrol = files, itertools.cycle(new_first)
        self._whole = {version: seen for version, seen in self._whole.items() if version in files}
        self._open &= files.keys()

    def _due(self, version: str) -> list[Piece]:
        files = self._files[version]
        stamp = _stamp(files)  # first, so that a change during the search is seen next time
        due = files.due()
        if due and (due[0].stage in WORD_STAGES or not self._was_just_refused(files)):
            return due
        is_sure = abs(time.time() - stamp[0]) > _CLOCK_TICK_SECONDS
        self._whole[version] = stamp if is_sure else None
        return []

    def _was_just_refused(self, files: FeatureFiles) -> bool:
        """An embedding model that cannot be had is tried again at a start, and at each recheck."""
        with suppress(FileNotFoundError):
            refused = files.refusal_file.stat().st_mtime
            return refused > max(self._started, time.time() - _REFUSED_SECONDS)
        return False


def _stamp(files: FeatureFiles) -> tuple[float, int]:
    """Changes when a piece is made or removed, and now and then anyway."""
    period = int(time.monotonic() // _RECHECK_SECONDS)
    try:
        return files.folder.stat().st_mtime, period
    except OSError:
        return 0, period
