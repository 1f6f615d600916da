"""Opens an uploaded archive in a child process, since it can be as hostile as any other file."""

from pathlib import Path
from typing import BinaryIO

from halver.archives.unarchive import unarchive as unarchive_here
from halver.importing import uploads
from halver.processes import Caps, caps_for, pool
from halver.store.people import User
from halver.store.projects import Project
from halver.workspace import Workspace, call_with_workspace


def unarchive(
    workspace: Workspace, content: BinaryIO, lead: User, name: str, same_people: bool
) -> Project:
    settings, upload = workspace.settings, uploads.new([])

    def in_child(file: Path) -> Project:
        return call_with_workspace(settings, unarchive_here, file, lead, name, same_people)

    try:
        uploads.keep(workspace, upload, 0, content)
        file = uploads.file_of(workspace, upload.id, 0)
        # Storing rows takes far longer than reading them.
        return pool.read(file, in_child, Caps(memory=caps_for(file).memory))
    finally:
        uploads.discard(workspace, upload.id)
