"""`halver import`"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from halver.cli.shared import ProjectName, open_workspace, progress_bar
from halver.errors import UserError

if TYPE_CHECKING:
    from halver.importing.opened import OpenedFile
    from halver.importing.plan import LabelPlan

_reading = partial(typer.Option, rich_help_panel="Where Halver guesses wrong")
_labels = partial(typer.Option, rich_help_panel="Labels that you already have")


def import_file(
    files: Annotated[list[Path], typer.Argument(exists=True, help="Files, zips or folders.")],
    project: ProjectName,
    text_column: Annotated[
        list[str] | None, typer.Option(help="A column with the text. Repeat it to join several.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The column with your own ids.")] = None,
    known_ids: Annotated[
        Literal["update", "overwrite", "add"] | None,
        typer.Option(
            help="A row whose id the project has: update its document if the texts agree, "
            "overwrite it whatever its text, or add it as new. Default: update by halver_id, "
            "and add by other ids."
        ),
    ] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        typer.Option(help="For dates such as 03/04/2024, where their column does not tell."),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only say how the files would be read.")
    ] = False,
    split: Annotated[
        Literal["file", "paragraph", "line"] | None,
        typer.Option(
            help="What a document is, where the files are not tables. Default: a file or "
            "message, but a line of a lone .txt file."
        ),
    ] = None,
    markup: Annotated[
        Literal["remove", "keep"], typer.Option(help="Tags such as <p> in the text that is read.")
    ] = "remove",
    label_column: Annotated[str | None, _labels(help="A column of existing labels.")] = None,
    label_value: Annotated[
        list[str] | None, _labels(help="VALUE=CLASS, or VALUE= for no label.")
    ] = None,
    as_classes: Annotated[bool, _labels("--as-classes", help="Make each value a class.")] = False,
    yes_value: Annotated[
        str | None, _labels(help="Make two values the classes, this one the yes.")
    ] = None,
    question: Annotated[str | None, _labels(help="The key of their question.")] = None,
    file_format: Annotated[str, _reading("--format", help="Such as csv or text.")] = "",
    encoding: Annotated[str, _reading(help="Such as utf-8.")] = "",
    separator: Annotated[str, _reading(help="Such as tab.")] = "",
    sheet: Annotated[str, _reading(help="A sheet's name.")] = "",
    header_line: Annotated[str, _reading(help="Its number, or 0 for none.")] = "",
) -> None:
    """Add the files' documents to a project, which is made if it is new. All go in, or none."""
    from halver.dates import DateOrder
    from halver.formats.gathering.gather import gather, named_files, try_in_child
    from halver.formats.options import ReadOptions
    from halver.importing.opened import naming, open_file
    from halver.importing.plan import KnownIds, LabelPlan
    from halver.importing.run import import_files
    from halver.importing.updating.own_exports import with_project_text
    from halver.projects import projects
    from halver.store.file_locks import command_lock
    from halver.store.imports import ImportState

    as_classes = as_classes or yes_value is not None
    if (label_value or as_classes or question) and not label_column:
        raise UserError("Name the column that holds the labels, with --label-column.")
    labels = LabelPlan(
        question=question,
        meanings=_meanings(label_value),
        as_classes=as_classes,
        yes_value=yes_value,
    )
    given = {"format": file_format, "encoding": encoding, "separator": separator, "sheet": sheet}
    options = ReadOptions.from_form(
        given | {"header_line": header_line, "split": split or "", "markup": markup}
    )
    rule = KnownIds(known_ids) if known_ids else None
    with progress_bar("Reading") as bar, TemporaryDirectory() as scratch:
        gathered, opened = gather(named_files(files), Path(scratch), options), []
        for name, path in gathered.files:
            with naming(name, len(gathered.files)):
                try_in_child(name, path, options)
                opened.append(
                    open_file(path, options, text_column or (), id_column, label_column, rule, name)
                )
        opened[0].table.notes.extend(gathered.notes)
        for file in opened if date_order else ():
            file.plan.date_orders = dict.fromkeys(file.table.columns, DateOrder(str(date_order)))
        workspace = open_workspace()
        with workspace.database.read() as session:
            if not text_column and (found := projects.find(session, project)):
                for file in opened:
                    file.plan.columns = with_project_text(
                        session, found, file.table.columns, file.plan.columns
                    )

        def show(share: float) -> None:
            bar.update(
                bar.task_ids[0], description="Storing the documents", total=1, completed=share
            )

        if preview:
            lines = [line for file in opened for line in _described(file)]
            lines += _described_classes(opened, labels) if as_classes else []
        else:
            with command_lock(workspace.settings, project):
                ended = import_files(workspace, opened, project, labels, show)
                if ended.state is ImportState.FAILED:
                    raise UserError(ended.messages[0])
                opened.clear()  # a workbook's rows are held in memory
                bar.add_task("Preparing the model", total=None)
                with workspace.database.read() as session:
                    imported = projects.named(session, project)
                workspace.features.build(imported)
            lines = ended.messages
    print(*lines, sep="\n")


def _meanings(written: list[str] | None) -> dict[str, str]:
    meanings = {}
    for pair in written or []:
        value, sign, meaning = pair.rpartition("=")
        if not sign:
            raise UserError("Write --label-value as VALUE=CLASS, or as VALUE= for no label.")
        meanings[value.strip()] = meaning.strip()
    return meanings


def _described(file: "OpenedFile") -> list[str]:
    from halver.formats.names import listing

    chosen = file.plan.columns
    facts = [f"--{g.option.replace('_', '-')} {g.value}" for g in file.table.guesses]
    facts += [f"--text-column {column}" for column in chosen.text]
    facts += [f"--id-column {chosen.id}"] if chosen.id else []
    facts += [f"Its columns are {listing(file.table.columns)}.", *file.table.notes]
    return [f"{file.plan.name} is read as with:", *(f"  {fact}" for fact in facts)]


def _described_classes(files: list["OpenedFile"], plan: "LabelPlan") -> list[str]:
    from halver.formats.names import listing
    from halver.importing.label_values import FoundValues, classes_from

    found = FoundValues()
    for file in files:
        for row in file.table.rows():
            found.read(row, file.plan.columns.label or "", file.plan.name)
    names = classes_from(found.counts, plan)
    yes = ["The first is the yes. --yes-value chooses the other."] if len(names) == 2 else []
    return [f"The classes are {listing(names)}.", *yes]
