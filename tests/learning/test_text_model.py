import io
from pathlib import Path

import numpy as np
import pytest

from halver.errors import UserError
from halver.learning import text_model
from halver.learning.corpus import featurize
from halver.learning.embeddings.choice import ENGLISH_MODEL
from halver.learning.embeddings.download import ModelUnavailableError
from halver.learning.goals import kernel_for
from halver.learning.text_model import About, TextModel
from tests.support.corpus import is_oil, stories
from tests.support.needs import missing
from tests.support.problems import fit_svm

TEXTS = [f"The news of the day is that {story}" for story in stories(40)]


def saved(embedding_model):
    corpus = featurize(TEXTS, embedding_model or "off")
    kernel, settings = kernel_for(corpus.features)
    svm = fit_svm(kernel, {row: is_oil(row) for row in range(12)}, settings)
    about = About("oil", ["1"], 0.1, 12, corpus.embedder and corpus.embedder.recipe)
    return TextModel(about, corpus.featurizer, [svm.linear()]).to_bytes(), svm.scores


@pytest.mark.parametrize("embedding_model", [None, ENGLISH_MODEL])
def test_the_file_alone_gives_the_svms_scores(embedding_model):
    try:
        content, expected = saved(embedding_model)
    except ModelUnavailableError:
        missing("The embedding model")
    model = TextModel.load(io.BytesIO(content))
    labels, scores = model.predict(TEXTS)
    assert ("embedding" in model.svms[0].weights) == bool(embedding_model)
    assert scores == pytest.approx(expected, abs=1e-5)
    assert labels == np.where(expected > 0.1, "1", "0").tolist()
    assert model.predict([]).labels == []


def test_another_versions_file_and_a_pickle_are_refused(monkeypatch):
    content, _ = saved(None)
    pickled = io.BytesIO()
    np.savez(pickled, about=np.array({"format": text_model.FORMAT}))
    monkeypatch.setattr(text_model, "VERSION", text_model.VERSION - 1)
    for refused in (content, pickled.getvalue()):
        with pytest.raises(UserError, match="not a model file"):
            TextModel.load(io.BytesIO(refused))


def test_a_file_whose_packing_is_damaged_is_refused():
    content = bytearray(saved(None)[0])
    first_data = 30 + content[26] + content[28]  # past the zip header, the name and the extra field
    content[first_data] = 0xFF
    with pytest.raises(UserError, match="damaged"):
        TextModel.load(io.BytesIO(content))


def test_the_manuals_lines_of_python_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/reference/simulation.md").read_text(
        encoding="utf-8"
    )
    (tmp_path / "model.npz").write_bytes(saved(None)[0])
    monkeypatch.chdir(tmp_path)
    exec(manual.split("# A model file")[1].split("```python")[1].split("```")[0], names := {})
    assert names["labels"] == ["1"]
