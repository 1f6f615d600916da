"""Lists the commands, and turns any failure into one plain sentence.

Commands import heavy libraries inside their functions, so that `--help` answers at once.
"""

import io
import os
import sys

import typer

from halver.cli import archives, export, import_file, predict, project, serve, simulate, user
from halver.errors import UserError

app = typer.Typer(
    help="Label a few documents in the browser, and let an SVM label the rest. "
    "Without a command, `serve` is run.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("serve")(serve.serve)
app.command("worker")(serve.worker)
app.command("import")(import_file.import_file)
app.command("export")(export.export)
app.command("predict")(predict.predict)
app.command("simulate")(simulate.simulate)
app.command("backup")(archives.backup)
app.command("restore")(archives.restore)
app.add_typer(user.app, name="user")
project.app.add_typer(archives.project_commands)
app.add_typer(project.app, name="project")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe may have few characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(sys.argv[1:] or ["serve"], standalone_mode=False))
    except UserError as error:
        sys.exit(str(error))
    except typer.TyperException as error:
        print(error.format_message(), file=sys.stderr)
        sys.exit(error.exit_code)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from halver.failures import full_cause

        sys.exit(full_cause(error))
