"""`halver predict`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from halver.cli.output import Format, Output, chosen_format, write
from halver.cli.shared import QuestionKey, open_question, progress_bar
from halver.errors import UserError


def predict(
    file: Annotated[
        Path, typer.Argument(exists=True, help="A table, or a zip or folder of documents.")
    ],
    project: Annotated[str | None, typer.Option(help="Use this project's model.")] = None,
    question: QuestionKey = None,
    audit: Annotated[
        int | None, typer.Option(min=1, max=9999, help="Use the model that this audit froze.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Use a downloaded model file.")
    ] = None,
    text_column: Annotated[
        list[str] | None,
        typer.Option(help="A column to read. Repeat it to join several. Default: the model's."),
    ] = None,
    file_format: Format = None,
    output: Output = None,
) -> None:
    """Write a file's rows with a model's verdict and score. Nothing is added to a project."""
    from halver.formats.gathering.gather import open_alone
    from halver.learning.text_model import TextModel
    from halver.results import new_texts, text_models

    if model and not (project or question or audit):
        chosen = TextModel.load(model)
    elif project and not model:
        chosen = text_models.of_question(*open_question(project, question), audit)
    else:
        raise UserError("Give either --project, or --model with a downloaded model file.")
    file_format = chosen_format(file_format, output)
    with progress_bar("Labelling the rows") as bar, open_alone(file) as rows:
        if output is None:
            bar.stop()  # a live bar would take over standard output
        advance = partial(bar.advance, bar.task_ids[0])
        table = new_texts.labelled(chosen, rows, file.stem, text_column or (), file_format, advance)
        write(table.chunks, output)
