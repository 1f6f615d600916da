"""`halver backup` and `halver restore`, and the commands that archive or delete a project."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halver.cli.output import write
from halver.cli.shared import ProjectName, open_project, open_workspace, progress_bar
from halver.errors import NotFoundError

if TYPE_CHECKING:
    from halver.store.projects import Project
    from halver.workspace import Workspace

project_commands = typer.Typer()

_Source = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The zip file to read.")]
_Target = Annotated[Path, typer.Argument(dir_okay=False, help="The zip file to write.")]


def backup(
    file: Annotated[
        Path | None, typer.Argument(dir_okay=False, help="Default: halver-backup-DATE-TIME.zip")
    ] = None,
) -> None:
    """Write every project and account to one file. People can go on labelling."""
    from halver.archives.backup import back_up
    from halver.store.base import now

    file = file or Path(f"halver-backup-{now():%Y%m%d-%H%M%S}.zip")
    workspace = open_workspace()
    os.umask(0o077)  # it holds every text, and the hashes of passwords
    with progress_bar("Backing up"):
        write(back_up(workspace), file)
    print(f"Wrote {file}.", file=sys.stderr)


def restore(file: _Source) -> None:
    """Bring a backup back, into a Halver that has no accounts or projects yet."""
    from halver.archives import backup

    with progress_bar("Restoring"):
        sizes = backup.restore(open_workspace(), file)
    counts = (f"{name}: {sizes.get(name, 0):,}" for name in ("projects", "documents", "answers"))
    print(f"Restored {', '.join(counts)}.")


@project_commands.command("archive")
def write_archive(file: _Target, project: ProjectName) -> None:
    """Put a whole project into one file."""
    from halver.archives import archive

    with progress_bar("Archiving"):
        write(archive.export(*open_project(project)).chunks, file)


@project_commands.command("unarchive")
def open_archive(
    file: _Source,
    project: Annotated[str | None, typer.Option(help="Default: the name that it had.")] = None,
    same_people: Annotated[
        bool, typer.Option("--same-people", help="Put answers under accounts of the same name.")
    ] = False,
) -> None:
    """Make a new project of an archive. It has no members yet."""
    from halver.archives.unarchive import unarchive

    with progress_bar("Opening the archive"):
        made = unarchive(open_workspace(), file, None, project, same_people)
    print(f"Made the project “{made.name}”, with {made.document_count:,} documents.")


@project_commands.command()
def delete(project: ProjectName) -> None:
    """Hide a project from everyone. It can be brought back until it is purged."""
    from halver.cleanup import deleting

    workspace, found = open_project(project)
    with workspace.database.write() as session:
        deleting.delete_project(session, found)
    print(f"Deleted “{found.name}”. `halver project undelete` brings it back.")


@project_commands.command()
def undelete(project: ProjectName) -> None:
    """Bring a deleted project back."""
    from halver.cleanup import deleting

    workspace, found = _deleted(project)
    with workspace.database.write() as session:
        deleting.bring_back(session, found)
    print(f"Brought “{found.name}” back.")


@project_commands.command()
def purge(project: ProjectName) -> None:
    """Remove a deleted project for good."""
    from halver.cleanup import deleting

    workspace, found = _deleted(project)
    deleting.purge(workspace, found.id)
    print(f"Purged “{found.name}”.")


def _deleted(name: str) -> tuple["Workspace", "Project"]:
    from halver.projects import projects

    workspace = open_workspace()
    with workspace.database.read() as session:
        found = projects.find(session, name)
    if found is None or found.deleted_at is None:
        raise NotFoundError(f"There is no deleted project called “{name}”.")
    return workspace, found
