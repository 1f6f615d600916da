import inspect
import re
from functools import partial
from pathlib import Path

from halver import simulation
from halver.cli.simulate import simulate
from halver.simulation.kernels import KERNELS
from halver.simulation.methods import OTHER_LEARNERS
from halver.simulation.metrics import METRICS
from tests.simulation.stories import write_news

PAGE = (Path(__file__).parents[2] / "docs/reference/simulation.md").read_text(encoding="utf-8")


def test_page_names_every_option_learner_kernel_and_metric():
    _file, *options = inspect.signature(simulate).parameters
    names = [*(f"--{option.replace('_', '-')}" for option in options), *KERNELS, *METRICS]
    names += OTHER_LEARNERS
    assert [name for name in names if not re.search(f"`{name}[` ]", PAGE)] == []


def test_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HALVER_EMBEDDINGS", "off")
    monkeypatch.setattr(simulation, "simulate", partial(simulation.simulate, jobs=1))
    monkeypatch.setattr("halver.simulation.plot.plot_results", lambda results, path: None)
    write_news(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert 0 < float(capsys.readouterr().out.split()[0]) <= 1
    assert Path("curves.csv").is_file()


def test_learner_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_news(tmp_path)
    names = {"texts": simulation.read_labelled("news.csv", label_column="topic").texts}
    example = re.search(r"# The learner.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]
    exec(example.replace("embeddings=None", 'embeddings="off"'), names)
    assert 2 <= names["row"] < len(names["texts"])
