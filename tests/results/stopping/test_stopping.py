import pytest

from halver.results import chart_data
from tests.support.corpus import is_oil, stories
from tests.support.reviews import label, label_until_advised, limit_to_ids


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("classes", [["Yes", "No"], ["Oil", "Other", "Unused"]])
def test_a_model_settles_after_three_quiet_checkpoints(study, other_process, classes):
    study.add_texts(stories(200))
    study.configure(classes=classes)
    assert len(label_until_advised(study)) in (80, 100)
    assert other_process.task().may_stop
    study.configure(classes=[*classes, "New"])
    assert not study.task().may_stop


@pytest.mark.backend("sqlite")
def test_no_change_is_reported_from_before_there_was_a_model(study):
    study.add_texts(stories(100))
    for turn in range(60):
        study.answer(study.next(), turn >= 30)
    assert [change.labels for change in chart_data.changes(study.workspace, study.question)] == [60]


@pytest.mark.backend("sqlite")
def test_labels_that_were_searched_for_settle_nothing(study):
    study.add_texts(stories(200))
    for position in range(100):
        study.answer(position, is_oil(position))
    assert not study.task().may_stop


@pytest.mark.backend("sqlite")
def test_picks_under_another_filter_neither_count_nor_start_the_count_again(study):
    def compared_at():
        return [change.labels for change in chart_data.changes(study.workspace, study.question)]

    study.add_texts(stories(200))
    label(study, 30)
    limit_to_ids(study, 100)
    label(study, 5)
    limit_to_ids(study)
    label(study, 10)
    assert compared_at() == [45]


@pytest.mark.backend("sqlite")
def test_with_many_labels_the_advice_follows_from_the_background(study, monkeypatch):
    monkeypatch.setattr("halver.selection.question_model.EXACT_LABELS", 0)
    study.add_texts(stories(200))
    assert 80 < len(label_until_advised(study)) < 200
