import pytest
from sqlalchemy import select

from halver.annotation import answers
from halver.errors import UserError
from halver.store.answers import Answer, Kind, Origin
from tests.support.corpus import stories


def log(study):
    with study.database.read() as session:
        return list(session.scalars(select(Answer).order_by(Answer.id)))


def test_the_same_answer_twice_is_stored_once_and_another_corrects_it(study):
    study.add_texts(stories(2))
    for value in "110":
        study.answer(0, value)
    assert [answer.value for answer in log(study)] == ["1", "0"]
    assert study.labels() == ["0", ""]


def test_a_page_drawn_before_an_answer_cannot_overwrite_it(study):
    study.add_texts(stories(2)).answer(0, "1", seen=0)
    for stale in ("0", Kind.SKIP):
        with pytest.raises(answers.StaleAnswerError):
            study.answer(0, stale, seen=0)
    assert study.labels() == ["1", ""]


def test_undo_walks_back_through_corrections_and_skips(study):
    study.add_texts(stories(3))
    for position, value in [(0, "1"), (1, Kind.SKIP), (0, "0")]:
        study.answer(position, value)
    assert (study.undo(), study.labels()) == (0, ["1", "", ""])
    assert (study.undo(), study.next()) == (1, 1)
    assert (study.undo(), study.labels(), study.next()) == (0, ["", "", ""], 0)
    assert len(log(study)) == 6


def test_a_repeated_undo_takes_back_one_answer(study):
    study.add_texts(stories(2)).answer(0, "1")
    study.answer(1, "0")
    last = log(study)[-1].id
    assert (study.undo(answer_id=last), study.undo(answer_id=last)) == (1, None)
    assert study.labels() == ["1", ""]


def test_each_answer_records_how_its_document_came_up(study):
    picked = study.add_texts(stories(2)).next()
    for position, value in [(1 - picked, "1"), (picked, "0"), (picked, "1")]:
        study.answer(position, value)
    assert [a.origin for a in log(study)] == [Origin.SEARCHED, Origin.PICKED, Origin.PICKED]


def test_copies_share_a_label_unless_they_have_their_own(study):
    study.add_texts(["same words", "other words", "same words", "same words", "", ""])
    study.answer(2, "1")
    study.answer(4, "1")
    assert study.labels() == ["1", "", "1", "1", "1", ""]
    study.answer(0, "0")
    assert study.labels() == ["0", "", "1", "0", "1", ""]


def test_references_that_share_only_a_title_are_not_copies(study):
    study.add_rows(
        [("title", "abstract"), *[("Editorial", "")] * 2, *[("On oil", "It burns.")] * 2]
    )
    study.answer(0, "1")
    study.answer(2, "0")
    assert study.labels() == ["1", "", "0", "0"]


def test_a_person_outranks_an_imported_label_until_they_undo(study):
    study.add_rows([("text", "keep"), ("some text", "1")], label="keep")
    study.answer(0, "0")
    assert study.labels() == ["0"]
    study.undo()
    assert study.labels() == ["1"]


def test_an_unknown_label_is_refused(study):
    with pytest.raises(UserError, match="must be"):
        study.add_texts(stories(1)).answer(0, "maybe")
