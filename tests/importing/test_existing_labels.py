import pytest

from halver.importing.label_values import usual_value
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.store.classes import Classes
from halver.store.imports import ImportState
from halver.store.projects import Project
from tests.support.corpus import stories
from tests.support.tables import add_tables


def add_labelled(study, values, **plan):
    rows = [("text", "mine"), *zip(stories(len(values), seed=1), values, strict=True)]
    return add_tables(study, rows, label="mine", **plan)


def test_the_user_says_what_other_values_mean(study):
    meanings = {"keep": "Yes", "-1": "0", "later": ""}
    summary = add_labelled(study, ["keep", "-1", "later", "no"], meanings=meanings).messages
    assert study.labels() == ["1", "0", "", "0"]
    assert "Values that are no label: 1." in summary[-1]


def test_a_new_project_takes_its_classes_from_the_column(study):
    add_labelled(study, ["sport", "World", "Sport", "", "business"], as_classes=True)
    assert study.question.class_names == ["business", "sport", "World"]
    assert study.labels() == ["sport", "World", "sport", "", "business"]
    assert study.task().labels_used == 4


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize(
    ("values", "names", "labels"),
    [
        (["ham", "ham", "spam"], ["spam", "ham"], ["0", "0", "1"]),
        (["1", "1", "2"], ["1", "2"], ["1", "1", "0"]),
        (["0", "2", "2"], ["2", "0"], ["0", "1", "1"]),
        (["exclude", "include", "include"], ["Yes", "No"], ["0", "1", "1"]),
        (["drop", "keep", "keep"], ["Yes", "No"], ["0", "1", "1"]),
        (["junk", "keep", "keep"], ["keep", "junk"], ["0", "1", "1"]),
    ],
)
def test_two_values_as_classes_never_change_places(study, values, names, labels):
    add_labelled(study, values, as_classes=True)
    assert (study.question.class_names, study.labels()) == (names, labels)


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize(("yes", "no"), [("ham", "spam"), ("drop", "keep"), ("0", "1")])
def test_the_user_chooses_which_value_is_the_yes(study, yes, no):
    summary = add_labelled(study, [yes, yes, no], as_classes=True, yes_value=yes.upper()).messages
    assert (study.question.class_names, study.labels()) == ([yes, no], ["1", "1", "0"])
    assert f'The yes, which exports write as 1: "{yes}".' in summary


@pytest.mark.backend("sqlite")
@pytest.mark.parametrize("values", [["a", "b"], ["a", "b", "c"]])
def test_the_yes_must_be_one_of_two_values(study, values):
    ended = add_labelled(study, values, as_classes=True, yes_value="c")
    assert "one of exactly two labels" in ended.messages[0]


def test_labels_go_into_a_named_question_with_many_classes(study):
    project_id = study.add_texts(["the first"]).project.id
    with study.database.write() as session:
        settings = QuestionSettings(classes=["Oil", "Grain", "Money"])
        questions.create(session, session.get(Project, project_id), "topic", settings)
    assert add_labelled(study, ["money", "1"], question="topic").state is ImportState.FAILED
    add_labelled(study, ["money", "1"], question="topic", meanings={"1": "Grain"})
    exported = [(row["label"], row["topic"]) for row in study.export()]
    assert exported == [("", ""), ("", "Money"), ("", "Grain")]


def test_a_file_never_replaces_the_classes_of_an_answered_question(study):
    study.add_texts(["the first"]).answer(0, "1")
    ended = add_labelled(study, ["a", "b", "c"], as_classes=True)
    assert "has answers already" in ended.messages[0]
    assert (study.question.class_names, study.project.document_count) == (["Yes", "No"], 1)


def test_a_word_for_yes_follows_the_names_of_the_classes():
    assert usual_value("yes", Classes(["Exclude", "Include"])) == "0"
    assert usual_value("yes", Classes(["Spam", "Ham"])) == "1"
    assert usual_value("-1", Classes(["Yes", "No"])) is None
