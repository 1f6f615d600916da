import io
import json

import pytest
from typer.testing import CliRunner

from halver.cli.main import app
from halver.importing import run
from halver.learning.text_model import TextModel
from halver.results import text_models
from tests.support.corpus import is_oil, stories, write_csv

TAGGED = '<p class="sugar wheat">opec &amp; crude</p>'


@pytest.mark.parametrize(("markup", "shown"), [("remove", "opec & crude"), ("keep", TAGGED)])
def test_new_and_corrected_texts_are_treated_as_the_projects_were(study, web, markup, shown):
    api, project = web.api(), "/projects/news"

    def send(address, content, **choices):
        sent = api.post(address, files={"file": ("a.csv", content)}, data=choices).json()["id"]
        api.post(f"/uploads/{sent}/import", json={"project": "news"}).raise_for_status()
        ended = run.run(study.workspace, sent)
        assert ended.state == "done", ended.messages

    def found(words):
        listed = api.get(f"{project}/documents", params={"q": words}).json()["documents"]
        return [document["text"] for document in listed]

    rows = [("text",), *((text,) for text in stories(24)), (TAGGED,)]
    send("/uploads", write_csv(study.folder / "a.csv", rows).read_bytes(), markup=markup)
    assert shown in found("opec")
    assert found("class") == ([TAGGED] if markup == "keep" else [])
    assert study.export()[-1]["text"] == TAGGED

    for position in range(24):
        study.answer(position, is_oil(position))
    saved = text_models.of_question(study.workspace, study.question).to_bytes()
    model = TextModel.load(io.BytesIO(saved))
    score = model.predict_prepared([shown]).scores[0]
    assert model.predict([TAGGED]).scores[0] == score
    (model_file := study.folder / "model.npz").write_bytes(saved)
    options = [str(study.folder / "a.csv"), "--model", str(model_file), "--format", "jsonl"]
    last = CliRunner().invoke(app, ["predict", *options]).stdout.splitlines()[-1]
    assert float(json.loads(last)["label_score"]) == pytest.approx(score, abs=1e-3)

    corrected = [("text", "halver_id"), (TAGGED.replace("crude", "cruder"), "halver-25")]
    corrected.append((*rows[1], "halver-1"))  # an unchanged row shows that the ids are the same
    send(f"{project}/uploads", write_csv(study.folder / "b.csv", corrected).read_bytes())
    assert found("cruder") == [shown.replace("crude", "cruder")]
