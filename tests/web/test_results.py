# ruff: noqa: F811
import io
import re

import numpy as np
import pytest

from halver.learning.text_model import TextModel
from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.audits import answer_sample, start, trained  # noqa: F401
from tests.support.charts import chart_in
from tests.support.corpus import is_oil, stories
from tests.support.reviews import label, label_until_advised, review, set_targets  # noqa: F401
from tests.support.web import words

API = "/projects/news/questions/label"
on_sqlite = pytest.mark.backend("sqlite")


def test_an_audit_through_the_api(trained, web):
    api = web.api()
    plan = api.get(f"{API}/audit-plan").json()
    assert [option["answers"] for option in plan] == [100, 176]
    for figure in ("recall", "share"):
        assert plan[0]["margins"][figure] > plan[1]["margins"][figure] == 0
    assert api.post(f"{API}/audits", json={"answers": 40}).json()["classes"] is None
    for _ in range(40):
        id = api.post(f"{API}/next").json()["id"]
        api.put(f"{API}/labels/{id}", json={"label": str(int(is_oil(id)))})
    [audit] = api.get(f"{API}/audits").json()
    assert (audit["unanswered"], audit["classes"]["1"]["precision"]["value"]) == (0, 1)
    assert len(api.get(f"{API}/audits/1/export").text.splitlines()) == 200
    assert api.patch(f"{API}/targets", json={"threshold": 0.2}).json()["threshold"] == 0.2
    assert api.get(f"{API}/audits").json()[0]["at_moved_threshold"]
    assert api.patch(f"{API}/targets", json={"trust": "blind"}).status_code == 422
    assert api.delete(f"{API}/audits/2").status_code == 404


@on_sqlite
@pytest.mark.parametrize("classes", [["Yes", "No"], ["Oil", "Other", "Unused"]])
def test_the_model_file_scores_as_the_server_does_and_holds_no_text(trained, web, classes):
    trained.configure(classes=classes[:2])
    trained.configure(classes=classes)
    api, texts, rows = web.api(), stories(200), trained.export()
    served = api.post(f"{API}/predict", json={"texts": [*texts, " "]}).json()["predictions"]
    assert served.pop() == {"label": None, "score": None}
    content = api.get(f"{API}/model").content
    labels, scores = TextModel.load(io.BytesIO(content)).predict(texts)
    assert labels == [each["label"] for each in served] == [r["label_predicted"] for r in rows]
    assert scores == pytest.approx([each["score"] for each in served], abs=1e-6)
    assert scores == pytest.approx([row["label_score"] for row in rows], abs=1e-5)
    arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
    strings = {name for name, array in arrays.items() if array.dtype.kind not in "fi"}
    assert strings == {"about", "features.language"}
    assert "refinery" not in str(arrays["about"])


def test_the_overview_shows_no_accuracy_until_an_audit_is_done(trained, web):
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    assert "Not known yet" in words(browser.get(here))
    assert "100 answers Precision ±" in words(browser.get(f"{here}/audits"))
    assert "No audit has been finished" in words(browser.get(f"{here}/report"))
    browser.post(f"{here}/audits", data={"answers": 40})
    assert "still needs 40 of its 40" in words(browser.get(here))
    screen = words(browser.get(f"{here}/label"))
    assert "Audit: 0 of 40" in screen
    assert "Show why" not in screen
    answer_sample(trained)
    assert "Precision 100%" in words(browser.get(here))
    assert "to choose, not to report" in words(browser.get(f"{here}/threshold?threshold=0.3"))
    browser.post(f"{here}/threshold", data={"threshold": 0.3})
    trained.answer(0, False)
    overview, report = words(browser.get(here)), words(browser.get(f"{here}/report"))
    assert "figures of an earlier model" in overview
    assert "only a new audit can confirm" in overview
    assert "precision was 100% (95% interval" in report
    assert "has not been audited there" in report


@on_sqlite
def test_a_review_gets_advice_and_prisma_numbers_that_add_up(study, web):
    texts = stories(120)
    study.add_texts([*texts, texts[0], ""]).configure(goal="find-all")
    browser, here = web.browser(), f"/questions/{study.question.id}"
    assert "There is no model" in words(browser.get(here))
    browser.post(f"{here}/recall-target", data={"percent": 80, "trust": "cautious"})
    read = 0
    while not (task := study.task()).may_stop:
        study.answer(task.document.position, is_oil(task.document.position))
        read += 1
    assert web.api().post(f"{API}/next").json()["may_stop"]
    assert "The stopping rule is met" in words(browser.get(f"{here}/label"))
    assert "the 30 found are at least 80%" in words(browser.get(here))
    numbers = re.findall(r"\(n = (\d+)\)", words(browser.get(f"{here}/report")))
    assert [*map(int, numbers[:9])] == [122, 122, 1, 120 - read, 1, 1, read, read - 30, 30]
    tabs = re.findall(r'hx-get="([^"]+)"', browser.get(f"{here}/charts").text)
    charts = [chart_in(browser.get(url)) for url in tabs]
    assert [chart["series"][0]["values"][-1] for chart in (charts[0], charts[3])] == [30, read]


@on_sqlite
def test_the_labelling_screen_offers_to_bring_back_a_skipped_part_of_the_sample(trained, web):
    start(trained)
    trained.answer(skipped := trained.next(), Kind.SKIP)
    answer_sample(trained)
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    assert "still lacks 1," in words(browser.get(f"{here}/label"))
    assert "Audit: 39 of 40" in words(browser.post(f"{here}/unskip"))
    assert trained.next() == skipped


@on_sqlite
def test_a_question_without_a_model_says_so_everywhere(study, web):
    study.add_texts(stories(20))
    browser, here = web.browser(), f"/questions/{study.question.id}"
    statuses = {
        "": 200,
        "/charts": 200,
        "/suspected-errors": 200,
        "/report": 200,
        "/charts?name=scores": 200,
        "/charts?name=matches": 404,
        "/class-counts": 200,
        "/words": 200,
        "/grade": 200,
    }
    statuses |= {
        "/audits": 200,
        "/audits/1": 404,
        "/threshold": 409,
        "/model": 409,
        "/audits/1/export": 404,
    }
    assert {path: browser.get(here + path).status_code for path in statuses} == statuses


@on_sqlite
def test_an_annotator_sees_no_verdict(trained, web):
    ann = trained.add_user("Ann", Role.ANNOTATOR)
    browser, api, here = web.browser(ann), web.api(ann), f"/questions/{trained.question.id}"
    pages = (
        "charts",
        "class-counts",
        "grade",
        "suspected-errors",
        "report",
        "audits",
        "threshold",
        "model",
    )
    replies = [browser.get(f"{here}/{page}") for page in pages]
    replies += [api.post(f"{API}/predict", json={"texts": ["oil"]}), api.get(f"{API}/model")]
    assert {reply.status_code for reply in replies} == {403}


@on_sqlite
def test_only_the_cautious_rule_is_given_a_confidence_level(review, web):
    label_until_advised(review)
    browser, here = web.browser(), f"/questions/{review.question.id}"
    for trust in ("cautious", "standard", "bold"):
        set_targets(review, trust=trust)
        pages = [words(browser.get(here + path)) for path in ("", "/label", "/report")]
        assert ["95% confidence" in page for page in pages[:2]] == [trust == "cautious"] * 2
        assert ("no confidence level" in pages[2]) == (trust != "cautious")


@on_sqlite
def test_the_labelling_screen_says_when_only_a_skip_holds_the_advice_back(review, web):
    set_targets(review, recall=0.95)
    label(review, 8)
    review.answer(skipped := review.next(), Kind.SKIP)
    browser, here = web.browser(), f"/questions/{review.question.id}"
    while not review.task().advice.recall.is_held_back:
        label(review, 1)
    assert "Only 1 skipped document holds back" in words(browser.get(f"{here}/label"))
    assert "so answer the 1 skipped document" in words(browser.get(here))
    assert "This is one that was skipped" in words(browser.post(f"{here}/unskip"))
    review.answer(skipped, True)
    assert not review.task().advice.recall.is_held_back


@on_sqlite
@pytest.mark.parametrize("goal", ["classify", "find-all"])
def test_with_only_skips_left_the_results_lead_to_them(study, web, goal):
    study.add_texts(stories(6)).configure(goal=goal)
    label(study, 5)
    study.answer(study.next(), Kind.SKIP)
    browser, here = web.browser(), f"/questions/{study.question.id}"
    [link] = re.findall(r'id="next-step".*? href="([^"]+)"', browser.get(here).text)
    assert "You skipped 1" in words(browser.get(link))


@on_sqlite
def test_a_review_without_a_match_has_its_report(study, web):
    study.add_texts(stories(6)).configure(goal="find-all")
    for _ in range(6):
        study.answer(study.next(), False)
    browser, here = web.browser(), f"/questions/{study.question.id}"
    assert "Report for a paper" in words(browser.get(here))
    assert "left no record unread, and found 0 relevant" in words(browser.get(f"{here}/report"))
