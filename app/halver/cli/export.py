"""`halver export`"""

from typing import Annotated

import typer

from halver.cli.output import Output, chosen_format, write
from halver.cli.shared import ProjectName, Where, open_project
from halver.errors import UserError


def export(
    project: ProjectName,
    everything: Annotated[
        bool, typer.Option("--all", help="Every row, with the model's verdict and score.")
    ] = False,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help="csv, xlsx, jsonl or ris. Default: by the output, or csv."),
    ] = None,
    output: Output = None,
    positives: Annotated[
        bool, typer.Option("--positives", help="Only the rows that people labelled 1.")
    ] = False,
    question: Annotated[str | None, typer.Option(help="The key whose positives to take.")] = None,
    people: Annotated[bool, typer.Option("--people", help="Add each person's answer.")] = False,
    where: Where = None,
    log: Annotated[
        bool, typer.Option("--log", help="Every answer instead, with who, when and how long.")
    ] = False,
) -> None:
    """Write a project's labelled rows, in upload order."""
    from threadpoolctl import threadpool_limits

    from halver.labelling import answer_log, exporting
    from halver.store import filters

    file_format = chosen_format(file_format, output)
    if log and (everything or positives or people or where or question):
        raise UserError("The log is always whole: --log goes only with --format and --output.")
    if question and not positives:
        raise UserError("--question goes with --positives. An export holds every question.")
    workspace, found = open_project(project)
    if log:
        return write(answer_log.export(workspace, found, file_format).chunks, output)
    scope = exporting.Scope(positives, question, people, filters.parsed(where or [], found.columns))
    with threadpool_limits(1):  # a fit's matrices are so small that threads wait for each other
        exported = exporting.export(workspace, found, file_format, everything, scope)
    return write(exported.chunks, output)
