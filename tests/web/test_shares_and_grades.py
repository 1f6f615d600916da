import csv
import html
import io
import re

import numpy as np
import pytest

from halver.errors import UserError
from halver.learning.text_model import TextModel
from halver.projects import class_merges
from halver.results.audits import column_labels, shares
from halver.store.projects import Question
from tests.support.audits import answer_sample, start
from tests.support.charts import chart_in
from tests.support.corpus import is_oil, stories
from tests.support.web import words

API = "/projects/news/questions/label"
SOURCES = ["Wire", "wire ", "=1+1", "", "Wire"]
HEADER = ("id", "text", "source", "day", "llm")


def is_said(n):
    return is_oil(n) != (n % 10 == 0)


def rows(numbers):
    texts = stories(max(numbers) + 1)
    for n in numbers:
        day = f"{2023 + n % 2}-0{1 + n % 3}-28" if n % 50 else "soon"
        said = "Yes, it is about oil." if is_said(n) else "no"
        yield n, texts[n], SOURCES[n % 5], day, said if n != 7 else "I cannot tell"


@pytest.fixture
def tagged(study):
    study.add_rows([HEADER, *rows(range(200))], text=["text"])
    return study


def audit_the_rest(study, truth=is_oil):
    """Every unlabelled row is drawn, so each estimate must be the truth."""
    for position in range(24):
        study.answer(position, truth(position))
    start(study, 176)
    answer_sample(study, truth)


def test_shares_by_a_column_and_by_dates(tagged, web):
    audit_the_rest(tagged)
    api, browser, here = web.api(), web.browser(), f"/questions/{tagged.question.id}"

    def found(**params):
        reply = api.get(f"{API}/audits/1/shares", params=params).raise_for_status()
        return {each["group"]: (each["rows"], each["classes"]["1"]) for each in reply.json()}

    by_source = found(by="SOURCE")
    assert [(name, size) for name, (size, _) in by_source.items()] == [
        ("Wire", 120),
        ("=1+1", 40),
        ("", 40),
    ]
    assert set(by_source["=1+1"][1].values()) == {np.mean([is_oil(n) for n in range(2, 200, 5)])}
    assert list(found(by="day", per="year")) == ["2023", "2024", ""]
    assert list(found(by="day", per="month"))[2:] == [
        "2023-03",
        "2024-01",
        "2024-02",
        "2024-03",
        "",
    ]
    by_id = found(by="id")
    assert (len(by_id), by_id[None][0]) == (shares.MOST_GROUPS + 1, 200 - shares.MOST_GROUPS)
    for params in ({"by": "nothing"}, {"by": "source", "per": "month"}):
        assert api.get(f"{API}/audits/1/shares", params=params).status_code == 422

    assert chart_in(browser.get(f"{here}/audits/1/shares"))["x"] == ["Wire", "=1+1", "(empty)"]
    months = chart_in(browser.get(f"{here}/audits/1/shares?by=day"))
    listed = api.get(f"/projects/news/documents?{months['series'][0]['links'][1]}").json()
    assert len(listed["documents"]) == found(by="day", per="month")["2023-02"][0]
    saved = browser.get(f"{here}/audits/1/shares/export?by=source").content.decode("utf-8-sig")
    lines = list(csv.DictReader(io.StringIO(saved)))
    assert float(lines[0]["share"]) == pytest.approx(by_source["Wire"][1]["value"], abs=1e-4)
    assert not lines[1]["group"].startswith("=")

    tagged.add_rows([HEADER, *rows(range(200, 210))], text=["text"])
    assert found(by="source") == by_source
    assert "did not cover 10 rows" in words(browser.get(f"{here}/audits/1/shares"))


@pytest.mark.backend("sqlite")
def test_many_classes_have_shares_and_a_confusion_matrix(tagged, web):
    names = ["Yes", "No", *"ABCDEFG"]
    tagged.configure(classes=names)
    audit_the_rest(tagged, lambda n: "2" if n % 20 == 1 else str(int(is_oil(n))))
    browser, here = web.browser(), f"/questions/{tagged.question.id}"
    [wire, *_] = web.api().get(f"{API}/audits/1/shares?by=source").json()
    assert list(wire["classes"]) == names
    assert wire["classes"]["A"]["value"] == pytest.approx(10 / 120)
    assert chart_in(browser.get(f"{here}/audits/1/shares"))["series"][0]["name"] == "No"
    assert "Commonest confusions" in words(browser.get(here))
    cells = re.findall(
        r'answer=(\d+)&amp;verdict=\d+".*?>(\d+)<', browser.get(f"{here}/audits/1").text
    )
    assert sum(int(count) for _, count in cells) == 176
    assert sum(int(count) for answer, count in cells if answer == "2") == 8

    question = tagged.question
    with tagged.database.write() as session:
        class_merges.merge(session, session.get(Question, question.id), "2", "0")
    [merged, *_] = web.api().get(f"{API}/audits/1/shares?by=source").json()
    both = wire["classes"]["A"]["value"] + wire["classes"]["No"]["value"]
    assert merged["classes"]["No"]["value"] == pytest.approx(both)
    assert "Share" not in words(browser.get(f"{here}/class-counts"))
    [audit] = web.api().get(f"{API}/audits").json()
    assert (audit["of_other_classes"], audit["corrected"]) == (True, 0)
    page = browser.get(f"{here}/audits/1").text
    assert re.findall(r'answer=(\d+)&amp;verdict=\d+".*?>(\d+)<', page) == cells
    assert "8 documents Audit 1, answered A" in words(
        browser.get(f"{here}/documents?audit=1&answer=2")
    )
    with tagged.database.write() as session:
        class_merges.restore(session, session.get(Question, question.id), "2")
    assert web.api().get(f"{API}/audits/1/shares?by=source").json()[0] == wire

    model = TextModel.load(io.BytesIO(web.api().get(f"{API}/model").content))
    scores, (labels, best) = model.class_scores(texts := stories(8)), model.predict(texts)
    assert set(scores) == {"Yes", "No", "A"}
    assert [scores[label][n] for n, label in enumerate(labels)] == list(best)


@pytest.mark.backend("sqlite")
def test_a_class_that_the_audit_did_not_offer_gets_no_share(tagged, web):
    audit_the_rest(tagged)
    api, browser, here = web.api(), web.browser(), f"/questions/{tagged.question.id}"
    api.post(f"{API}/classes", json={"name": "Gas"}).raise_for_status()
    for path in ("shares?by=source", "grade?column=llm"):
        assert api.get(f"{API}/audits/1/{path}").status_code == 409
    for path in ("audits/1/shares", "grade?column=llm"):
        assert "“Gas” was no class when audit 1" in words(browser.get(f"{here}/{path}"))
    assert "The classes have changed" in words(browser.get(here))
    tagged.configure(classes=["Yes", "No"])
    api.get(f"{API}/audits/1/shares?by=source").raise_for_status()


@pytest.mark.backend("sqlite")
def test_an_audit_without_a_model_is_archived_after_an_unused_class_went(tagged, web):
    tagged.configure(classes=["Unused", "Oil", "Other", "Spare"])
    start(tagged, 50)
    answer_sample(tagged, lambda n: "0" if is_oil(n) else "2")
    api = web.api()
    api.post(f"{API}/classes/remove", json={"name": "Unused"}).raise_for_status()
    archive = api.get("/projects/news/archive").content
    assert api.post("/archives", files={"file": ("news.zip", archive)}).status_code == 201


def test_a_column_is_graded_without_any_label_beforehand(tagged, web):
    api, browser, here = web.api(), web.browser(), f"/questions/{tagged.question.id}"
    page = browser.get(f"{here}/grade?column=llm")
    assert "I cannot tell no label 1" in words(page)
    plan = html.unescape(re.search(r'href="([^"]+)">Plan an audit', page.text)[1])
    assert "100 answers Accuracy ±" in words(browser.get(plan))
    assert "No cell in the column" in words(browser.get(f"{here}/grade?column=day"))
    browser.post(f"{here}/audits", data={"answers": 200, "column": "llm"})
    assert api.get(f"{API}/audits/1/grade?column=llm").status_code == 409
    answer_sample(tagged)

    grade = api.get(f"{API}/audits/1/grade?column=llm").json()
    said, truth = (np.array([f(n) for n in range(200) if n != 7]) for f in (is_said, is_oil))
    assert (grade["rows"], grade["without_label"]) == (199, 1)
    assert grade["accuracy"]["value"] == pytest.approx(np.mean(said == truth))
    yes = grade["classes"]["1"]
    assert [yes["own_share"], *(yes[n]["value"] for n in ("precision", "recall", "share"))] == (
        pytest.approx([said.mean(), truth[said].mean(), said[truth].mean(), truth.mean()])
    )
    assert "Accuracy 89.9%" in words(browser.get(f"{here}/grade?column=llm"))
    # The column stood in for the verdicts, and must not be taken for a model's.
    assert api.get(f"{API}/audits").json()[0]["classes"]["1"]["precision"]["value"] is None
    assert api.get(f"{API}/model?audit=1").status_code == 409
    assert '"label_predicted": null' in api.get(f"{API}/audits/1/export").text.replace(
        '":n', '": n'
    )
    overview = words(browser.get(here))
    assert "Nothing to check" in overview and "Confusion" not in overview
    assert "No audit has been finished" in words(browser.get(f"{here}/report"))
    archive = api.get("/projects/news/archive").content
    assert api.post("/archives", files={"file": ("news.zip", archive)}).is_success


@pytest.mark.backend("sqlite")
def test_a_sample_spread_over_a_column_still_audits_the_model(tagged, web):
    for position in range(24):
        tagged.answer(position, is_oil(position))
    api = web.api()
    api.post(f"{API}/audits", json={"answers": 60, "column": "llm"}).raise_for_status()
    answer_sample(tagged)
    assert api.get(f"{API}/audits").json()[0]["classes"]["1"]["precision"]["value"] == 1
    report = words(web.browser().get(f"/questions/{tagged.question.id}/report"))
    assert "stratified by the labels in the column “llm”" in report


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize(
    ("cells", "said", "cut"),
    [
        (["0.2", "0.5", "90%", ""], [0, 1, 1, None], 0.5),
        (["-2", "-0.1", "0.1", "3"], [0, 0, 1, 1], 0),
        (["1", "2", "4", "5"], [0, 0, 1, 1], 3),
        (["x", "", "", "x"], [1, 0, 0, 1], None),
    ],
)
def test_scores_and_marks_are_read_as_labels(study, cells, said, cut):
    study.add_rows([("text", "tool"), *zip(stories(4), cells, strict=True)], text=["text"])
    found = column_labels.read(study.workspace, study.question, "tool")
    assert ([{0: 1, 1: 0}.get(place) for place in found.places], found.cut) == (said, cut)


@pytest.mark.backend("sqlite")
def test_only_the_audited_model_gives_probabilities(tagged, web):
    audit_the_rest(tagged)
    api, texts = web.api(), stories(200)[24:]
    audited, current = (
        TextModel.load(io.BytesIO(api.get(f"{API}/model{query}").content))
        for query in ("?audit=1", "")
    )
    exported = list(csv.DictReader(io.StringIO(api.get(f"{API}/audits/1/export?format=csv").text)))
    chances = [float(row["label_probability"]) for row in exported[24:]]
    assert audited.probabilities(texts) == pytest.approx(chances, abs=1e-3)
    assert list(current.class_scores(texts)["0"]) == list(-current.predict(texts).scores)
    with pytest.raises(UserError, match="no probabilities"):
        current.probabilities(texts)
