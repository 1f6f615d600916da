"""`halver export`"""

from typing import Annotated

import typer

from halver.cli.output import Format, Output, chosen_format, write
from halver.cli.shared import ProjectName, Where, open_project
from halver.errors import UserError


def export(
    project: ProjectName,
    everything: Annotated[
        bool, typer.Option("--all", help="Every row, with the model's verdict and score.")
    ] = False,
    file_format: Format = None,
    output: Output = None,
    positives: Annotated[
        bool, typer.Option("--positives", help="Only the rows that people labelled 1.")
    ] = False,
    own_rows: Annotated[
        bool, typer.Option("--own-rows", help="Only the rows within the question's limit.")
    ] = False,
    question: Annotated[
        str | None,
        typer.Option(help="The key for --positives, --own-rows and RIS. Default: the first."),
    ] = None,
    unique: Annotated[bool, typer.Option("--unique", help="Leave out duplicates.")] = False,
    people: Annotated[bool, typer.Option("--people", help="Add each person's answer.")] = False,
    where: Where = None,
    log: Annotated[
        bool, typer.Option("--log", help="Every answer instead, with who, when and how long.")
    ] = False,
) -> None:
    """Write a project's labelled rows, in upload order."""
    from threadpoolctl import threadpool_limits

    from halver.results.export import answer_log, exporting
    from halver.results.table import columns

    file_format = chosen_format(file_format, output)
    if log and (everything or positives or people or where or question or own_rows or unique):
        raise UserError("The log is always whole: --log goes only with --format and --output.")
    workspace, found = open_project(project)
    if log:
        return write(answer_log.export(workspace, found, file_format).chunks, output)
    conditions = columns.pinned(workspace, found, where or [])
    scope = exporting.Scope(question, positives, own_rows, unique, people, conditions)
    with threadpool_limits(1):  # a fit's matrices are so small that threads wait for each other
        exported = exporting.export(workspace, found, file_format, everything, scope)
    return write(exported.chunks, output)
