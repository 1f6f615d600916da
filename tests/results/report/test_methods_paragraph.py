# ruff: noqa: F811
import pytest
from sqlalchemy import delete, func, update

from halver.results.audits import findings
from halver.results.report import contents, methods_paragraph
from halver.store.answers import Kind
from halver.store.projects import Role
from halver.store.targets import PickPeriod
from tests.support.audits import answer_sample, latest, start, trained  # noqa: F401
from tests.support.corpus import is_oil, stories
from tests.support.reviews import (  # noqa: F401
    label,
    label_until_advised,
    limit_to_ids,
    review,
    set_targets,
)

pytestmark = pytest.mark.backend("sqlite")


def methods(study):
    return methods_paragraph.write(study.question, contents.of(study.workspace, study.question))


def seed(study):
    study.answer(0, True)
    study.answer(1, False)


def test_before_any_work_it_claims_none(study):
    text = methods(study.add_texts(stories(20)))
    assert text.startswith("We used Halver")
    assert text.endswith("(Tong & Koller, 2001), on 20 distinct documents.")


def test_imported_labels_are_not_called_our_own(study):
    rows = [(text, int(is_oil(n)) if n < 12 else "") for n, text in enumerate(stories(40))]
    study.add_rows([("text", "known"), *rows], label="known")
    text = methods(study)
    assert (
        "Labels for 12 of them were imported from a file. The final model was a linear SVM on"
        in text
    )
    assert text.endswith("The model’s verdicts have not been audited.")
    label(study, 3)
    study.answer(study.next(), Kind.UNSURE)
    text = methods(study)
    assert (
        "We assessed 4 more (all picked by Halver). Unsure or conflicting answers left 1 " in text
    )


def test_the_question_is_named_as_a_prior_only_where_it_is_one(study):
    seed(study.add_texts(stories(20)))
    assert "prior" not in methods(study)
    study.configure(prompt="Is this about oil?")
    assert "similarity to the question was added to its score as a prior" in methods(study)


def test_picks_are_put_down_to_the_strategy_that_made_them(study):
    study.add_texts(stories(60))
    for value in (False, False, True):
        study.answer(study.next(), value)
    assert "took in" not in methods(study)
    for strategy, count in [("simple", 4), ("random", 2), ("simple", 1), ("ratio", 0)]:
        study.configure(strategy=strategy)
        label(study, count)
    text = methods(study)
    assert (
        "Halver picked 3 while there was no model, 5 by the strategy “Simple” and 2 by the "
        "strategy “Random”." in text
    )
    assert "The model took in each new label before it made the next pick." in text
    with study.database.write() as session:
        old, new = '"embedding_model":null', '"embedding_model":"tiny"'
        changed = func.replace(PickPeriod.conditions, old, new)
        session.execute(update(PickPeriod).values(conditions=changed))
    assert "For 5 picks, the model used the embeddings of tiny." in methods(study)
    with study.database.write() as session:
        session.execute(delete(PickPeriod))
    assert "Halver picked 10 by a strategy that was not recorded." in methods(study)


def test_with_many_classes_it_names_the_strategy_that_stood_in(study):
    study.add_texts(stories(30)).configure(classes=["Oil", "Other", "Unused"], strategy="ratio")
    seed(study)
    label(study, 2)
    text = methods(study)
    assert "Halver picked 2 by the strategy “Density-weighted uncertainty”." in text
    assert "a linear SVM for each class" in text


def test_second_opinions_are_reported_as_given_and_not_as_planned(study):
    study.add_texts(stories(20)).configure(answers_needed=2, overlap=1)
    for position in range(5):
        study.answer(position, is_oil(position))
    assert "came from 1 person. A further opinion was still due on 5 documents." in methods(study)
    ann = study.add_user("Ann", Role.ANNOTATOR)
    for position in range(3):
        study.answer(position, False, ann)
    study.decide(0, "1")
    assert (
        "The answers came from 2 people. More than one person answered 3 documents, and their "
        "final answers differed on 1. A project lead decided the label of 1 document. A further "
        "opinion was still due on 2 documents." in methods(study)
    )


def test_kappa_is_reported_only_once_it_was_computed(study):
    study.add_texts(stories(200))
    label(study, 60)
    assert "κ" not in methods(study)
    label_until_advised(study)
    assert "the predictions had stabilised." in methods(study)


def test_no_test_is_reported_where_none_ran(review):
    review.configure(strategy="simple")
    label(review, 10)
    text = methods(review)
    assert "No stopping test was made" in text
    assert "150 unread" in text
    assert "hypothesis" not in text
    review.configure(strategy="likeliest")
    label(review, 2)
    assert "The sequence holds only picks on record as made in order" in methods(review)


def test_the_test_is_reported_with_its_outcome_and_what_it_counted(review):
    seed(review)
    label(review, 10)
    review.answer(review.next(), Kind.SKIP)
    text = methods(review)
    assert "recall was below 90% with the hypergeometric test" in text
    assert "on a sequence of 10 picks" in text
    assert "12 of them (10 picked by Halver and 2 chosen by a person or shown for" in text
    assert "The test counted 1 undecided record as missed." in text
    assert "was not rejected (p = " in text
    assert "We skipped 1 record without an answer." in text
    unread = 147 - len(label_until_advised(review))
    text = methods(review)
    assert "hypothesis was rejected (p = 0.02" in text
    assert f"with 39 relevant records found and {unread} unread." in text
    assert not any(word in text for word in ("Departing", "batches", "recall target", "trust"))
    review.add_rows([("id", "text"), (160, "wheat coffee bank")])
    assert "tested in 2 batches" in methods(review)


def test_a_target_or_trust_that_changed_is_reported_as_changed(review):
    seed(review)
    label(review, 5)
    set_targets(review, recall=0.8)
    label(review, 3)
    assert "The recall target was 90% for 5 picks, then 80% for 3 picks." in methods(review)
    set_targets(review, recall=0.5, trust="bold")
    text = methods(review)
    assert "then 80% for 3 picks, and was set to 50% afterwards." in text
    assert "was “Cautious” for 8 picks, and was set to “Bold” afterwards." in text
    assert "up to 3 times as likely" in text
    assert "has no confidence level" in text


def test_an_audit_is_reported_with_all_that_changed_afterwards(trained):
    start(trained)
    findings.finish(trained.workspace, trained.question, 1)
    assert "Only 0 of the 40 got a settled answer" in methods(trained)
    start(trained)
    position = answer_sample(trained)[0]
    text = methods(trained)
    assert (
        "We froze the model of 24 labels and its threshold (0), and then drew 40 of the 176" in text
    )
    assert "The class “Yes” made up 2" in text
    assert text.endswith("This was the last of 2 finished audits.")
    trained.answer(position, not is_oil(position))
    limit_to_ids(trained, 100)
    assert methods(trained).endswith(
        "Afterwards, 1 label of the sample changed, and the figures rest on the earlier answers. "
        "The audit covered other rows than the question does now. These figures describe the "
        "frozen model, and not the final one."
    )


def test_picks_that_the_test_leaves_out_are_named(review):
    seed(review)
    limit_to_ids(review, 80)
    label(review, 2)
    limit_to_ids(review)
    label_until_advised(review)
    assert "We left out 2 picks made while some records could not be picked" in methods(review)
