"""`halver simulate`: how many labels does this kind of data need, and with which strategy?"""

import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from halver.cli.shared import progress_bar
from halver.errors import UserError

_FILE, _MODEL, _RUNS, _OUTPUT = "Reading the file", "The model", "The runs", "Output"


def _option(panel: str, text: str, *names: str) -> object:
    return Option(*names, help=text, rich_help_panel=panel)


def simulate(
    file: Annotated[Path, Argument(help="A file whose rows are already labelled.")],
    label_column: Annotated[str, _option(_FILE, "The column with the known labels.")],
    positive: Annotated[
        str | None, _option(_FILE, "One class to count as +, and all others as −.")
    ] = None,
    text_column: Annotated[
        list[str] | None, _option(_FILE, "A column with text; repeat for more. Default: guessed.")
    ] = None,
    split_column: Annotated[
        str | None, _option(_FILE, "A column that says 'test' in the rows to measure on.")
    ] = None,
    markup: Annotated[
        Literal["remove", "keep"], _option(_FILE, "Tags such as <p> in the texts, as in an import.")
    ] = "remove",
    goal: Annotated[
        str, _option(_MODEL, "classify or find-all: which of the server's models to use.")
    ] = "classify",
    prompt: Annotated[str, _option(_MODEL, "The question, whose words guide the model.")] = "",
    strategy: Annotated[
        list[str] | None,
        _option(
            _MODEL,
            "Such as simple, ratio, hybrid-maxmin-5, simple+tsvm or bayes-committee; repeat for "
            "more. Default: the goal's, and simple. Random order is always added.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        _option(
            _MODEL,
            "For many classes: one-against-rest (the server's), pairwise or crammer-singer; "
            "repeat for more. Default: all three. Random order is always added.",
        ),
    ] = None,
    features: Annotated[
        str, _option(_MODEL, "halver (the server's) or stems (plain TF-IDF).")
    ] = "halver",
    kernel: Annotated[
        str, _option(_MODEL, "linear, polynomial, rbf, sigmoid or string.")
    ] = "linear",
    kernel_parameter: Annotated[
        float | None, _option(_MODEL, "The degree, gamma, or length of the substrings.")
    ] = None,
    c: Annotated[
        str | None,
        _option(
            _MODEL,
            "A number, hard, auto (1 / mean K(x,x)), or a search by cv or loo. "
            "Default: the server's.",
            "--c",
            "-C",
        ),
    ] = None,
    balanced: Annotated[
        bool | None, _option(_MODEL, "Weigh both classes the same. Default: as the server does.")
    ] = None,
    labels: Annotated[int, _option(_RUNS, "Stop at this many labels.")] = 100,
    start_labels: Annotated[int, _option(_RUNS, "Begin with one +, one − and random others.")] = 2,
    batch_size: Annotated[int, _option(_RUNS, "Documents asked about between refits.")] = 1,
    people: Annotated[int, _option(_RUNS, "How many people label at once.")] = 1,
    pool_size: Annotated[
        int | None, _option(_RUNS, "Documents to choose from. Default: all but the test ones.")
    ] = None,
    test_share: Annotated[
        float, _option(_RUNS, "The share held out for measuring. With 0, the pool is measured.")
    ] = 0.25,
    runs: Annotated[int, _option(_RUNS, "How often to repeat with another random draw.")] = 10,
    seed: Annotated[int, _option(_RUNS, "The same seed gives the same result.")] = 0,
    jobs: Annotated[int | None, _option(_RUNS, "Processes. Default: one for each core.")] = None,
    metric: Annotated[
        str | None,
        _option(
            _OUTPUT,
            "Count labels saved by accuracy, breakeven, f1, mcc or found. "
            "Default: breakeven, found for find-all, or accuracy for many classes.",
        ),
    ] = None,
    csv: Annotated[Path, _option(_OUTPUT, "Where the curves go.")] = Path("curves.csv"),
    plot: Annotated[Path, _option(_OUTPUT, "A .png, .svg or .pdf file.")] = Path("curves.png"),
) -> None:
    """Replay a labelled file, to see how many labels each strategy needs."""
    from rich.console import Console

    from halver import simulation
    from halver.formats.names import listing
    from halver.learning.goals import GOALS
    from halver.settings import load_settings
    from halver.simulation.methods import CLASS_METHODS
    from halver.simulation.metrics import CLASS_METRICS, METRICS
    from halver.simulation.plan import BASELINE, require_known
    from halver.simulation.summary import summary

    require_known("a goal", goal, GOALS)
    strategies = strategy or [GOALS[goal].default_strategy, "simple"]
    plan = simulation.Plan(
        strategies=list(dict.fromkeys([*strategies, BASELINE])),
        goal=goal,
        prompt=prompt,
        features=features,
        kernel=kernel,
        kernel_parameter=kernel_parameter,
        c=_number_or_word(c),
        balanced=balanced,
        labels=labels,
        start_labels=start_labels,
        batch_size=batch_size,
        people=people,
        pool_size=pool_size,
        test_share=test_share,
        runs=runs,
        seed=seed,
    )
    if jobs is not None and jobs < 1:
        raise UserError("The jobs must be at least 1.")
    _check_outputs(file, csv, plot)

    data = simulation.read_labelled(
        file, label_column, text_column or (), split_column, markup == "keep"
    )
    documents = simulation.Documents(data.texts, load_settings().embeddings)
    if method or (positive is None and data.has_many_classes):
        if strategy or positive is not None:
            raise UserError("Give --method for many classes, or --positive and --strategy for two.")
        metric, classes = metric or "accuracy", data.classes()
        require_known("a metric for many classes", metric, CLASS_METRICS)
        methods = list(dict.fromkeys([*(method or CLASS_METHODS), BASELINE]))
        replay = partial(simulation.simulate_classes, documents, classes, plan, methods)
        question = f"{len(classes)} documents are in {len(set(classes))} classes."
    else:
        metric = metric or ("found" if goal == "find-all" else "breakeven")
        require_known("a metric", metric, METRICS)
        truth, names = data.truth(positive), listing(data.positive_classes(positive))
        replay = partial(simulation.simulate, documents, truth, plan)
        question = f"{truth.sum()} of {len(truth)} documents are + ({names})."
    with progress_bar("Making features") as bar:

        def advance(done: int, total: int) -> None:
            if not done:  # only now is the input known to be sound, so an error stands alone
                bar.console.print(*data.notes, question, sep="\n")
            bar.update(bar.task_ids[0], description="Simulating", completed=done, total=total)

        results = replay(is_test=data.is_test, jobs=jobs or -1, on_progress=advance)
    Console(highlight=False).print(summary(results, metric))
    try:
        results.write_csv(csv)
        if not find_spec("matplotlib"):
            bar.console.print(f"Wrote {csv}. For a plot, install Halver with its extra “plots”.")
            return
        from halver.simulation.plot import plot_results

        plot_results(results, plot)
    except OSError as error:
        raise UserError(f"The curves could not be written: {error}.") from error
    bar.console.print(f"Wrote {csv} and {plot}.")


def _number_or_word(text: str | None) -> float | str | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return text


def _check_outputs(file: Path, csv: Path, plot: Path) -> None:
    """Before the runs, which may take minutes."""
    if plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UserError("The plot's name must end in .png, .svg or .pdf.")
    if len({path.resolve() for path in (file, csv, plot)}) < 3:
        raise UserError("The file to read, --csv and --plot must be three different files.")
    for path in (csv, plot):
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise UserError(f"{path} cannot be written: name a file in a folder that exists.")
