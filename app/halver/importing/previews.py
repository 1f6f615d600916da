"""An upload's previews. Opening a file reads all of it, so what was found is kept beside it."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from halver.errors import NotFoundError, UserError
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from halver.importing import file_preview, uploads
from halver.importing.file_preview import Preview
from halver.importing.label_values import FoundValues
from halver.importing.plan import FilePlan
from halver.importing.updating import known_files, own_exports
from halver.processes import pool
from halver.settings import Settings
from halver.store.base import random_name
from halver.store.imports import Import
from halver.store.projects import Project
from halver.workspace import Workspace, call_with_workspace


class Previews:
    """Those of one upload's files, by their numbers."""

    def __init__(self, workspace: Workspace, upload: Import) -> None:
        self._workspace, self._upload = workspace, upload

    def all(self) -> list[Preview]:
        return [self.get(number) for number in range(len(self._upload.file_names))]

    def get(self, number: int) -> Preview:
        try:
            return Preview.model_validate(json.loads(self._path(number).read_text()))
        except FileNotFoundError:
            raise NotFoundError(uploads.GONE) from None

    def read(self, number: int, options: ReadOptions) -> Preview:
        """Read the file anew. If that fails, its preview stays as it was."""
        reader = partial(
            file_preview.of_file, name=self._upload.file_names[number], options=options
        )
        preview = pool.read(self._file(number), reader)
        preview.notes += self.left_out() if number == 0 else []
        with self._workspace.database.read() as session:
            if project := session.get(Project, self._upload.project_id or 0):
                preview.chosen = own_exports.with_project_text(
                    session, project, preview.columns, preview.chosen
                )
        if project and project.document_count and preview.chosen.text:
            plan = FilePlan(name=preview.name, columns=preview.chosen, options=options)
            warn = partial(_warning, self._workspace.settings, project, plan)
            preview.warning = pool.read(self._file(number), warn)
        self._save(number, preview)
        return preview

    def attempt(self, number: int, options: ReadOptions) -> Preview:
        """Read the file anew. If that fails, its preview says why."""
        try:
            return self.read(number, options)
        except UserError as error:
            name = self._upload.file_names[number]
            self._save(number, preview := file_preview.of_unreadable(name, options, str(error)))
            return preview

    def left_out(self) -> list[str]:
        return uploads.left_out(self._workspace, self._upload.id)

    def label_counts(self, number: int, column: str) -> Counter[str]:
        preview = self.get(number)
        if column not in preview.label_counts:
            reader = partial(_label_counts, preview=preview, column=column)
            preview.label_counts[column] = pool.read(self._file(number), reader)
            if self.get(number).options == preview.options:
                self._save(number, preview)
        return Counter(preview.label_counts[column])

    def keep_choices(self, form: list[tuple[str, str]]) -> None:
        """For the page to start from, should the import fail."""
        self._write(self._path("form"), form)

    def choices(self) -> list[tuple[str, Any]]:
        path = self._path("form")
        return (
            [(name, value) for name, value in json.loads(path.read_text())] if path.exists() else []
        )

    def _file(self, number: int) -> Path:
        return uploads.file_of(self._workspace, self._upload.id, number)

    def _save(self, number: int, preview: Preview) -> None:
        self._write(self._path(number), preview.model_dump())

    def _write(self, path: Path, content: object) -> None:
        unfinished = path.with_name(random_name())
        unfinished.write_text(json.dumps(content))
        unfinished.replace(path)

    def _path(self, number: int | str) -> Path:
        return uploads.folder_of(self._workspace, self._upload.id) / f"preview-{number}.json"


def _warning(settings: Settings, project: Project, plan: FilePlan, path: Path) -> str:
    return call_with_workspace(settings, known_files.warning, path, project, plan)


def _label_counts(path: Path, preview: Preview, column: str) -> Counter[str]:
    found = FoundValues()
    for row in open_table(path, preview.name, preview.options).rows():
        found.read(row, column, preview.name)
    return found.counts
