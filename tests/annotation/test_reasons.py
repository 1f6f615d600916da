import pytest
from sqlalchemy import select

from halver.annotation import batch_labels, reasons
from halver.errors import UserError
from halver.projects import questions
from halver.store import documents
from halver.store.answers import Answer
from halver.store.projects import Role

WHO, HOW, WHEN = REASONS = ["Wrong population", "Wrong design", "Too old"]


@pytest.fixture
def review(study):
    study.add_texts(["a trial in mice", "a survey", "a letter", "a trial in mice"])
    study.configure(reasons=REASONS)
    return study


def final(study):
    question = study.question
    with study.database.read() as session:
        return reasons.final(session, question, documents.copies(session, question.project))


def rename(study, new_names):
    question = study.question
    with study.database.write() as session:
        reasons.rename(session, questions.locked(session, question), new_names)


def test_a_reason_is_shared_with_copies_and_can_be_corrected_and_undone(review):
    review.answer(0, False, reason=" wrong  DESIGN")
    review.answer(1, False)
    review.answer(2, True)
    assert final(review) == {0: HOW, 3: HOW, 1: None}
    review.answer(0, False, note="See the methods")
    assert final(review)[0] == HOW
    review.answer(0, False, reason=WHEN)
    review.answer(0, False, reason="")
    assert final(review)[0] is None
    review.undo()
    assert final(review)[0] == WHEN
    review.answer(0, True)
    assert final(review) == {1: None}
    review.undo()
    assert final(review)[0] == WHEN


def test_of_two_reasons_the_higher_counts_until_a_lead_chooses(review):
    ann, bob = (review.add_user(name, Role.ANNOTATOR) for name in ("Ann", "Bob"))
    review.configure(answers_needed=2)
    review.answer(1, False, ann, reason=WHEN)
    review.answer(2, False, ann, reason=WHO)
    assert final(review) == {}
    review.answer(1, False, bob, reason=WHO)
    review.answer(2, False, bob, reason=WHEN)
    assert final(review) == {1: WHO, 2: WHO}
    review.decide(1, "0", reason=HOW)
    review.decide(1, "0")
    assert final(review)[1] == HOW
    review.answer(1, False, reason=WHEN)  # the lead's own answer is not hidden by their decision
    assert final(review)[1] == WHEN

    review.answer(2, True, ann)
    assert 2 not in final(review)
    review.decide(2, "0")
    assert final(review)[2] == WHEN


def test_renaming_and_removing_reasons_loses_nothing(review):
    review.answer(1, False, reason=WHO)
    review.answer(2, False, reason=HOW)
    rename(review, {WHO: HOW, HOW: WHO})
    assert (final(review), review.question.reasons) == ({1: HOW, 2: WHO}, [HOW, WHO, WHEN])
    review.configure(reasons=[WHO, "Not English", WHEN])
    review.answer(1, False, note="A note keeps a removed reason")
    assert final(review) == {1: HOW, 2: WHO}
    with pytest.raises(UserError, match="answers of its own"):
        rename(review, {WHO: HOW.upper()})
    with pytest.raises(UserError, match="no reason “Other”"):
        rename(review, {"Other": "Else"})


def test_a_renaming_rewrites_no_answer_and_frees_the_old_name(review, web):
    def log():
        with review.database.read() as session:
            return session.execute(select(Answer.__table__)).all()

    review.answer(1, False, reason=WHO)
    before = log()
    rename(review, {WHO: "Mice"})
    old_tab = {"position": 2, "seen": 0, "reason": WHO}
    refused = web.browser().post(f"/questions/{review.question.id}/label", data=old_tab)
    assert "The reasons have just changed" in refused.text
    assert log() == before
    review.configure(reasons=["Mice", WHO])
    review.answer(2, False, reason=WHO)
    assert final(review) == {1: "Mice", 2: WHO}
    assert "Mice" in web.api().get("/projects/news/answers").text


def test_a_batch_gives_its_reason_until_it_is_undone_or_overruled(review, web):
    review.answer(2, True)
    chosen = {"position": [1, 2], "reason": HOW}
    web.browser().post(f"/questions/{review.question.id}/batches", data=chosen)
    assert final(review) == {1: HOW, 2: HOW}
    review.answer(1, False, reason=WHEN)
    assert final(review) == {1: WHEN, 2: HOW}
    question = review.question
    with review.database.write() as session:
        batch_labels.undo(session, question, review.lead, 1)
    assert final(review) == {1: WHEN}


def test_a_reason_must_be_in_the_list_and_go_with_a_no(review):
    with pytest.raises(UserError, match="must be one of “Wrong population”"):
        review.answer(0, False, reason="Dull")
    with pytest.raises(UserError, match="only with the answer “No”"):
        review.decide(0, "1", reason=WHO)
    with pytest.raises(UserError, match="name of its own"):
        review.configure(reasons=[WHO, WHO.lower()])
    assert final(review) == {}


def test_the_pages_list_differing_reasons_and_ask_for_a_missing_one(review, web):
    review.answer(1, False, review.add_user("Ann", Role.ANNOTATOR), reason=WHO)
    review.answer(1, False, reason=WHEN)
    review.answer(2, True)
    api, pages, first = web.api(), web.browser(), review.question.id
    assert "Different reasons (1)" in pages.get(f"/questions/{first}/disputes").text
    assert WHEN in pages.get(f"/questions/{first}/label").text
    renamed = api.patch("/projects/news/questions/label/reasons", json={WHO: "Mice"})
    assert (renamed.json()["reasons"][0], final(review)) == ("Mice", {1: "Mice"})

    stage = {"key": "full", "follows": "label", "reasons": REASONS}
    api.post("/projects/news/questions", json=stage).raise_for_status()
    no = {"position": 2, "seen": 0, "answer": "0", "value": "0"}
    for path in ("label", "answers", "disputes/2"):
        assert "needs a reason" in pages.post(f"/questions/{first + 1}/{path}", data=no).text
    assert review.export()[2]["full"] == ""
    pages.post(f"/questions/{first + 1}/answers", data=no | {"reason": HOW})
    assert review.export()[2]["full_reason"] == HOW
