"""`halver project`: a project's files, columns, merges and filters."""

from typing import Annotated, Literal

import typer

from halver.cli.shared import ProjectName, QuestionKey, Where, open_project, open_question
from halver.errors import UserError

app = typer.Typer(help="Look after a project's data.", no_args_is_help=True)

_Ids = Annotated[list[str] | None, typer.Argument(help="Ids from `halver project merges`.")]
_RowIds = Annotated[list[str] | None, typer.Argument(help="The rows' ids.")]
_Files = Annotated[
    list[int] | None, typer.Option(help="A file's number from `halver project sources`.")
]


@app.command("sources")
def source_files(project: ProjectName) -> None:
    """Count each file's rows, its copies and merges, and its rows without text."""
    from halver.documents import sources

    workspace, found = open_project(project)
    with workspace.database.read() as session:
        print("file", "rows", "copies and merges", "without text", "removed", "number", sep="\t")
        for file in sources.by_file(session, found):
            print(
                file.name, file.rows, file.repeats, file.blanks, file.removed, file.number, sep="\t"
            )


@app.command()
def columns(
    project: ProjectName,
    show: Annotated[
        list[str] | None, typer.Option(help="A column that annotators see. Repeat it for several.")
    ] = None,
    show_none: Annotated[bool, typer.Option("--show-none", help="Only the text.")] = False,
    drop_labels: Annotated[
        bool, typer.Option("--drop-labels", help="Even if rows lose a label from a copy.")
    ] = False,
) -> None:
    """List the uploaded columns, or choose those that annotators see beside the text."""
    from halver.documents import copies
    from halver.store.projects import Project

    workspace, found = open_project(project)
    if show or show_none:
        try:
            _tell_lost(copies.show_columns(workspace, found.id, show or [], drop_labels))
        except copies.LabelsAtStakeError as error:
            raise UserError(f"{error} Add --drop-labels to go ahead.") from None
    with workspace.database.read() as session:
        shown = session.get_one(Project, found.id).shown_columns
    for column in found.columns:
        print(column, *["shown"] * (column in shown), sep="\t")


@app.command()
def remove(project: ProjectName, ids: _RowIds = None, file: _Files = None) -> None:
    """Take rows or whole files out of the project. Their answers and ids stay."""
    from halver.documents import removal
    from halver.results.audits import findings

    workspace, found = open_project(project)
    rows = removal.named(workspace.database, found, ids or [], file or [])
    findings.finish_answered(workspace, found)
    print(f"Rows removed: {removal.remove(workspace, found.id, rows):,}.")


@app.command()
def restore(project: ProjectName, ids: _RowIds = None, file: _Files = None) -> None:
    """Bring removed rows back."""
    from halver.documents import removal

    workspace, found = open_project(project)
    rows = removal.named(workspace.database, found, ids or [], file or [])
    print(f"Rows brought back: {removal.restore(workspace, found.id, rows):,}.")


@app.command()
def text(
    project: ProjectName,
    columns: Annotated[list[str], typer.Argument(help="The columns to join, in this order.")],
    file: _Files = None,
) -> None:
    """Take the texts from other columns, in every file or in some. Answers stay."""
    from halver.importing import run
    from halver.importing.updating import text_change
    from halver.results.audits import findings

    workspace, found = open_project(project)
    for unfinished in text_change.unfinished(workspace, found):  # there may be no worker to do it
        run.run(workspace, unfinished.id)
    findings.finish_answered(workspace, found)
    upload = text_change.begin(workspace, found.id, None, columns, file or [])
    ended = run.run(workspace, upload.id)
    if ended.state == "failed":
        raise UserError(ended.messages[0])
    print(*ended.messages, sep="\n")


@app.command()
def dates(
    project: ProjectName,
    column: Annotated[str, typer.Option(help="The column that --order is for.")] = "",
    order: Annotated[
        Literal["day-first", "month-first"] | None,
        typer.Option(help="How that column writes its dates."),
    ] = None,
    file: _Files = None,
) -> None:
    """List the dates that could be day-first or month-first, or say which they are."""
    from halver.dates import DateOrder
    from halver.documents import date_orders

    workspace, found = open_project(project)
    if bool(column) != bool(order):
        raise UserError("Give --column and --order together.")
    if order:
        listed = date_orders.answer(workspace, found.id, column, DateOrder(order), file or [])
    else:
        with workspace.database.read() as session:
            listed = date_orders.listed(session, found)
    print("number", "file", "column", "example", "order", sep="\t")
    for each in listed:
        print(each.file, each.file_name, each.column, each.example, each.order or "?", sep="\t")


@app.command()
def limit(project: ProjectName, where: Where = None, question: QuestionKey = None) -> None:
    """Ask a question only about some rows, or without --where about all again."""
    from halver.documents import row_filters
    from halver.results.table.columns import pinned
    from halver.store import documents

    workspace, asked = open_question(project, question)
    conditions = pinned(workspace, asked.project, where or [], asked)
    count = row_filters.limit(workspace.database, asked, conditions)
    with workspace.database.read() as session:
        total = documents.remaining_count(session, asked.project)
    print(f"The question covers {count:,} of {total:,} rows.")


@app.command("merges")
def list_merges(project: ProjectName) -> None:
    """List the references that seem to repeat an earlier one."""
    from halver.documents import merges
    from halver.formats.names import quoted

    workspace, found = open_project(project)
    print("id", "state", "repeats", "reason", "text", "earlier text", sep="\t")
    with workspace.database.read() as session:
        for listed in merges.by_state(session, found).values():
            for view in merges.views(session, found, listed):
                texts = quoted(view.later.text), quoted(view.earlier.text)
                print(view.later.id, view.state, view.earlier.id, view.reason, *texts, sep="\t")


@app.command()
def merge(
    project: ProjectName,
    ids: _Ids = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every sure offer whose labels agree.")
    ] = False,
    drop_labels: Annotated[
        bool, typer.Option("--drop-labels", help="Even if the two have different labels.")
    ] = False,
) -> None:
    """Count references as copies of the ones that they repeat."""
    from halver.documents import merges

    if ids or not everything:
        try:
            _decide(project, ids, "merged", drop_labels)
        except merges.OppositeLabelsError as error:
            raise UserError(f"{error} Or add --drop-labels.") from None
    else:
        count, lost = merges.merge_likely(*open_project(project))
        print(f"Merged: {count:,}.")
        _tell_lost(lost)


@app.command()
def unmerge(project: ProjectName, ids: _Ids = None) -> None:
    """Undo merges, or turn offers down."""
    _decide(project, ids, "apart")


def _decide(project: str, ids: list[str] | None, state: str, drop_labels: bool = False) -> None:
    from halver.documents import lookup, merges
    from halver.store.sources import MergeState

    if not ids:
        raise UserError("Name the rows by their ids, which `halver project merges` lists.")
    workspace, found = open_project(project)
    with workspace.database.read() as session:
        positions = {lookup.with_id(session, found, each).position for each in ids}
    lost = merges.decide(workspace, found.id, positions, MergeState(state), drop_labels)
    print(f"{state.capitalize()}: {len(positions):,}.")
    _tell_lost(lost)


def _tell_lost(count: int) -> None:
    if count:
        print(f"Rows that lost the label that they had through a copy: {count:,}.")
