# ruff: noqa: F811
"""What the results say once the question or its documents have changed under them."""

import pytest
from sqlalchemy import update

from halver.documents import row_filters
from halver.results import question_status, targets, text_models
from halver.results.audits import sample, starting
from halver.store.answers import Kind
from halver.store.audits import Audit
from tests.support.audits import answer_sample, latest, start, trained  # noqa: F401
from tests.support.corpus import is_oil, stories
from tests.support.web import words

API = "/projects/news/questions/label"
pytestmark = pytest.mark.backend("sqlite")


def checked(study):
    return question_status.of(study.workspace, study.question).audited


def limit(study, column, value):
    row_filters.limit(study.database, study.question, [{"column": column, "value": value}])


def other_embeddings(study):
    with study.database.write() as session:
        session.execute(update(Audit).values(embedding_model="another"))


def cancelled_audit(study):
    start(study)
    study.answer(position := study.next(), is_oil(position))
    starting.cancel(study.workspace, study.question, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda study: limit(study, "id", "30"),
        lambda study: study.configure(classes=["Yes", "No", "Maybe"]),
        lambda study: study.configure(goal="find-all"),
        other_embeddings,
        cancelled_audit,
    ],
    ids=["filter", "class", "goal", "embeddings", "cancelled audit"],
)
def test_figures_are_of_an_earlier_model_after_any_change_to_it(trained, change):
    start(trained)
    answer_sample(trained)
    assert not checked(trained).is_of_earlier_model
    change(trained)
    assert checked(trained).is_of_earlier_model


def test_a_skip_or_a_sampled_row_answered_out_of_turn_changes_no_model(trained):
    audit = start(trained)
    with trained.database.read() as session:
        last = sample.draws(session, audit)[-1].position
    trained.answer(last, is_oil(last))
    answer_sample(trained)
    trained.answer(trained.next(), Kind.SKIP)
    assert not checked(trained).is_of_earlier_model


def test_another_goal_is_no_moved_threshold(trained):
    question = trained.question
    with trained.database.write() as session:
        targets.change(session, question, targets.TargetSettings(threshold=0.2))
    start(trained)
    answer_sample(trained)
    trained.configure(goal="find-all")
    assert checked(trained).at_moved_threshold is None


@pytest.mark.parametrize("left", [["Oil", "Other"], ["Oil", "Other", "Rare"]])
def test_an_unused_class_can_be_removed_after_an_audit(trained, web, left):
    trained.configure(classes=left[:2])
    trained.configure(classes=[*left, "Unused"])
    start(trained)
    answer_sample(trained)
    latest(trained)
    trained.configure(classes=left)
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    [audit] = web.api().get(f"{API}/audits").raise_for_status().json()
    assert len(audit["classes"]) == len(left)
    assert "Accuracy 100%" in words(browser.get(here))
    for page in (f"{here}/audits/1", f"{here}/report"):
        assert "verdict is right for 100%" in words(browser.get(page))
    if len(left) == 2:  # the best of several scores says nothing about a threshold
        assert "would have had" not in words(browser.get(f"{here}/threshold"))


def test_the_frozen_model_is_there_once_the_last_answer_is(trained):
    start(trained)
    answer_sample(trained)
    assert text_models.of_question(trained.workspace, trained.question, 1).about.labels_used == 24


def test_an_audit_that_waits_for_a_decision_says_so(trained, web):
    start(trained)
    trained.answer(trained.next(), Kind.UNSURE)
    answer_sample(trained)
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    assert "1 of them unsettled, so decide the disputed ones" in words(browser.get(here))


def test_a_sampled_row_answered_through_its_copy_counts_on_the_labelling_screen(study):
    texts = stories(20)
    study.add_texts([*texts, texts[10]])
    for position in range(8):
        study.answer(position, is_oil(position))
    start(study, 30)
    study.answer(20, False)
    with study.database.read() as session:
        assert sample.progress(session, study.question) == (2, 13)


def test_the_report_counts_only_the_questions_own_documents(study, web):
    texts = stories(40)
    rows = [(text, "in" if n < 10 else "out") for n, text in enumerate(texts)]
    study.add_rows([("text", "part"), *rows, (texts[0], "in")], text=["text"])
    for position in (*range(5), *range(20, 41)):
        study.answer(position, is_oil(position))
    limit(study, "part", "in")
    report = words(web.browser().get(f"/questions/{study.question.id}/report"))
    assert "on 10 distinct documents selected by a filter" in report
    assert "5 of them (all chosen by a person or shown for another question)." in report


def test_the_advice_to_stop_names_the_second_opinions_that_are_due(study, web):
    study.add_texts(stories(20)).configure(goal="find-all", answers_needed=2, overlap=1)
    browser, here = web.browser(), f"/questions/{study.question.id}"
    browser.post(f"{here}/recall-target", data={"percent": 50, "trust": "cautious"})
    for position in range(18):
        study.answer(position, is_oil(position))
    assert "first answers, so have the team give the 18 second opinions" in words(browser.get(here))


def test_a_corrected_answer_of_the_sample_is_flagged_until_it_is_changed_back(trained, web):
    start(trained)
    position = answer_sample(trained)[0]
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    assert "The quality is checked" in words(browser.get(here))
    trained.answer(position, not is_oil(position))
    assert "The quality is checked" not in words(browser.get(here))
    for page in (here, f"{here}/report"):
        assert "1 label of the sample changed after the audit" in words(browser.get(page))
    assert web.api().get(f"{API}/audits").json()[0]["corrected"] == 1
    trained.answer(position, is_oil(position))
    assert "The quality is checked" in words(browser.get(here))


def test_an_audit_that_was_cut_short_is_not_called_a_check(trained, web):
    start(trained, 100)
    for _ in range(2):
        trained.answer(position := trained.next(), is_oil(position))
    browser, here = web.browser(), f"/questions/{trained.question.id}"
    browser.post(f"{here}/audits/1/finish")
    page = words(browser.get(here))
    assert "ended with 2 of its 100 answers and gives only bounds" in page
    assert "The quality is checked" not in page


@pytest.mark.parametrize("classes", [["Yes", "No"], ["Yes", "No", "Unused"]])
def test_a_share_is_shown_only_while_the_question_covers_the_audited_rows(trained, web, classes):
    trained.configure(classes=classes)
    start(trained)
    answer_sample(trained)
    browser, here = web.browser(), f"/questions/{trained.question.id}"

    def shows_share():
        pages = [words(browser.get(page)) for page in (f"{here}/class-counts", f"{here}/report")]
        return ["Share" in page or "made up" in page for page in pages]

    assert shows_share() == [True, True]
    limit(trained, "id", "30")
    assert shows_share() == [False, False]
    assert web.api().get(f"{API}/audits").json()[0]["of_other_rows"]
    row_filters.limit(trained.database, trained.question, [])
    assert shows_share() == [True, True]


def test_rows_removed_for_their_labels_leave_no_shares(trained, web):
    start(trained)
    oil = [str(position) for position in answer_sample(trained) if is_oil(position)]
    latest(trained)
    api = web.api()
    for ids, status in (([str(n) for n in range(150, 200)], 200), (oil, 409)):
        api.post("/projects/news/remove", json={"ids": ids}).raise_for_status()
        assert api.get(f"{API}/audits/1/shares?by=id").status_code == status
        cell = web.browser().get(f"/questions/{trained.question.id}/documents?audit=1&answer=1")
        assert status == 200 or f"not listed: {len(oil)}." in cell.text
        api.post("/projects/news/restore", json={"ids": ids}).raise_for_status()
