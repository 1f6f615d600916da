# ruff: noqa: F811
import json

import pytest
from typer.testing import CliRunner

from halver.cli.main import app
from halver.results import text_models
from tests.support.audits import trained  # noqa: F401
from tests.support.corpus import is_oil, stories, write_csv

pytestmark = pytest.mark.backend("sqlite")


def test_a_project_and_its_model_file_label_a_file_alike(trained, settings, tmp_path):
    rows = [("text", "label_score"), ("opec crude barrel", "=1"), ("wheat sugar", "007"), ("", "x")]
    file, model = write_csv(tmp_path / "new.csv", rows), tmp_path / "model.npz"
    model.write_bytes(text_models.of_question(trained.workspace, trained.question).to_bytes())
    runner = CliRunner(env={"HALVER_DATA_DIR": str(settings.data_dir), "HALVER_EMBEDDINGS": "off"})

    def predict(*options):
        return runner.invoke(app, ["predict", str(file), "--format", "jsonl", *options])

    printed = predict("--project", "news").stdout
    assert predict("--model", str(model)).stdout == printed
    found = [json.loads(line) for line in printed.splitlines()]
    assert [row["label_predicted"] for row in found] == ["1", "0", None]
    assert [row["label_score_original"] for row in found] == ["=1", "007", "x"]
    assert "either --project" in str(predict().exception)
    assert "not a model file" in str(predict("--model", str(file)).exception)
    model.write_bytes(model.read_bytes()[:5000])
    assert "not a model file" in str(predict("--model", str(model)).exception)


@pytest.fixture
def memos(study, settings, tmp_path):
    """Predicts a file of these rows, by a project whose text is not where a guess would look."""
    rows = [(n, f"Filed at the desk by clerk {n}.", text) for n, text in enumerate(stories(24))]
    study.add_rows([("id", "text", "memo"), *rows], text=["memo"])
    for position in range(24):
        study.answer(position, is_oil(position))
    runner = CliRunner(env={"HALVER_DATA_DIR": str(settings.data_dir), "HALVER_EMBEDDINGS": "off"})

    def predict(rows, *options):
        file = write_csv(tmp_path / "new.csv", rows)
        done = runner.invoke(app, ["predict", str(file), "--format", "jsonl", *options])
        verdicts = [json.loads(line)["label_predicted"] for line in done.stdout.splitlines()]
        return str(done.exception) if done.exception else verdicts

    return predict


ROWS = [(1, "wheat and sugar", "opec crude barrel"), (2, "opec crude barrel", "wheat and sugar")]


def test_the_columns_that_the_model_was_trained_on_are_read(study, memos, tmp_path):
    model = tmp_path / "model.npz"
    model.write_bytes(text_models.of_question(study.workspace, study.question).to_bytes())
    rows = [("id", "text", "Memo"), *ROWS]
    for source in (["--project", "news"], ["--model", str(model)]):
        assert memos(rows, *source) == ["1", "0"]
        assert memos(rows, *source, "--text-column", "text") == ["0", "1"]


def test_other_columns_are_read_only_where_there_is_no_choice(memos):
    assert memos([("id", "body"), *(row[:2] for row in ROWS)], "--project", "news") == ["0", "1"]
    assert 'trained on the text in "memo"' in memos(
        [("id", "text", "body"), *ROWS], "--project", "news"
    )


def test_a_file_that_fits_two_of_the_projects_files_is_refused(study, memos):
    study.add_rows([("id", "body"), (100, "coffee harvest")])
    assert memos([("id", "text", "body"), *ROWS], "--project", "news") == ["1", "0"]
    assert '"memo" or in "body"' in memos([("id", "memo", "body"), *ROWS], "--project", "news")
