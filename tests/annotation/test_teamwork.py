import pytest

from halver.accounts import access, invitations, members
from halver.annotation import answers, disputes, progress, teamwork
from halver.assignment.tasks import NoTask
from halver.errors import ForbiddenError, UserError
from halver.projects import questions
from halver.store.answers import Kind, LabelState, Origin
from halver.store.projects import Project, Role
from tests.support import reviews
from tests.support.corpus import is_oil, stories


@pytest.fixture
def pair(study):
    study.add_texts(stories(40))
    return study.add_user("One", Role.ANNOTATOR), study.add_user("Two", Role.ANNOTATOR)


def queue(study):
    with study.database.read() as session:
        found = disputes.undecided(session, study.question, None, 10)
    return {d.document.position: [(name, a.value) for name, a in d.opinions] for d in found}


def trained(study):
    model = study.workspace.selection.model(study.question)
    return dict(model.labels)


def test_a_disagreement_is_no_label_until_a_lead_decides(study, pair):
    one, two = pair
    study.answer(0, "1", one)
    study.answer(0, "0", two)
    study.answer(1, Kind.UNSURE, one)
    assert queue(study) == {0: [("One", "1"), ("Two", "0")], 1: [("One", None)]}
    assert (study.labels()[:2], trained(study)) == (["", ""], {})
    study.decide(0, "1")
    assert (study.labels()[:2], trained(study), list(queue(study))) == (["1", ""], {0: "1"}, [1])


def test_a_decision_holds_until_its_lead_answers_anew(study, pair):
    one, two = pair
    study.answer(0, Kind.UNSURE, one)
    study.decide(0, "1")
    study.answer(0, "0", two)
    study.answer(0, "1")
    assert study.labels()[0] == "1"
    study.answer(0, "0")
    assert list(queue(study)) == [0]
    study.decide(0, "1")
    study.answer(0, "0", note="On reflection")
    assert study.labels()[0] == "1"


def test_an_annotator_disputes_a_label_from_a_file(study):
    study.add_rows([("text", "keep"), ("some text", "1")], label="keep")
    study.answer(0, "0", study.add_user("One", Role.ANNOTATOR))
    assert (study.labels(), queue(study)) == ([""], {0: [("One", "0"), ("The uploaded file", "1")]})


@pytest.mark.parametrize("leaves", [True, False])
def test_a_correction_of_a_files_label_outlasts_its_leads_role(study, leaves):
    study.add_rows([("text", "keep"), ("some text", "1")], label="keep")
    former, project = study.add_user("Former", Role.LEAD), study.project
    study.answer(0, "0", former)
    with study.database.write() as session:
        if leaves:
            members.remove(session, project, study.lead, former.id)
        else:
            members.change_role(session, project, study.lead, former.id, Role.ANNOTATOR)
    study.answer(0, "0", study.add_user("One", Role.ANNOTATOR))
    assert (study.labels(), queue(study)) == (["0"], {})


def test_a_lead_who_was_demoted_a_moment_ago_changes_no_team(study):
    study.add_rows([("text",), ("some text",)])
    one, two = (study.add_user(name, Role.LEAD) for name in ("One", "Two"))
    project = study.project  # every request has passed the check of their role
    with study.database.write() as session:
        members.change_role(session, project, one, two.id, Role.ANNOTATOR)
    with pytest.raises(ForbiddenError), study.database.write() as session:
        members.remove(session, project, two, one.id)
    with pytest.raises(ForbiddenError), study.database.write() as session:
        invitations.invite(session, project, two, Role.LEAD, "")
    with study.database.read() as session:
        assert access.role_in(session, one, project) is Role.LEAD


def test_a_correction_that_its_lead_takes_back_is_a_dispute_again(study):
    study.add_rows([("text", "keep"), ("some text", "1")], label="keep")
    study.answer(0, "0", study.add_user("One", Role.ANNOTATOR))
    study.answer(0, "0")
    assert study.labels() == ["0"]
    study.answer(0, Kind.SKIP)
    assert (study.labels(), list(queue(study))) == ([""], [0])


def test_an_answer_is_settled_by_the_settings_in_force_when_it_is_stored(study, pair):
    study.configure(answers_needed=2)
    loaded_earlier = study.question
    study.configure(answers_needed=1)
    with study.database.write() as session:
        answers.give(session, loaded_earlier, pair[0], answers.Given(0, Kind.LABEL, "1"))
    assert study.labels()[0] == "1"


def test_no_typed_before_yes_is_still_exported_as_0(study, pair):
    project_id = study.project.id
    with study.database.write() as session:
        settings = questions.QuestionSettings(classes=["no", "Yes"])
        made = questions.create(session, session.get(Project, project_id), "other", settings)
    assert made.classes.names == {"1": "Yes", "0": "no"}


def test_a_second_opinion_comes_first_and_from_someone_else(study, pair):
    one, two = pair
    study.configure(answers_needed=2)
    first = study.next(one)
    study.answer(first, "1", one)
    assert (study.labels()[first], trained(study)) == ("", {first: "1"})
    assert study.next(one) != first
    assert (study.next(two), study.task(two).origin) == (first, Origin.SECOND_OPINION)
    study.answer(first, "1", two)
    assert study.labels()[first] == "1"


def test_a_share_of_the_documents_gets_second_opinions(study, pair):
    one, two = pair
    for position in range(40):
        study.answer(position, is_oil(position), one)
    study.configure(answers_needed=2, overlap=0.3)
    waiting = {position for position, label in enumerate(study.labels()) if not label}
    assert 6 <= len(waiting) <= 18
    assert study.task(one) is NoTask.FINISHED
    while waiting:
        waiting.remove(position := study.next(two))
        study.answer(position, is_oil(position), two)
    assert study.task(two) is NoTask.FINISHED
    assert all(study.labels())


def test_a_removed_person_keeps_their_answers_and_their_part_in_the_agreement(study, pair):
    one, two = pair
    for position, values in enumerate(["11", "11", "00", "00", "10"]):
        for user, value in zip(pair, values, strict=True):
            study.answer(position, value, user)
    study.answer(5, "1", two)
    project = study.project
    with study.database.write() as session:
        members.remove(session, project, study.lead, two.id)
    with study.database.read() as session:
        work = teamwork.of_question(session, study.question)
        assert [user.id for user, _ in members.of_project(session, project)] == [one.id]
    assert study.labels()[5] == "1"
    assert {name: effort.answers for name, effort in work.efforts.items()} == {"One": 5, "Two": 6}
    assert (work.alpha.value, work.kappas["One", "Two"].value) == pytest.approx((0.64, 8 / 13))


def test_classes_are_added_and_renamed_without_losing_an_answer(study):
    study.add_texts(["oil barrel", "wheat crop", "gold mine", "oil well", "gold bar"])
    study.answer(0, "1")
    study.answer(1, "0")
    study.configure(classes=["Oil", "Grain"])
    study.configure(classes=["Oil", "Grain", "Metal"])
    study.answer(2, "2")
    study.configure(classes=["Oil", "Grain", "Metal", "By mistake"])
    study.configure(classes=["Metal", "Oil", "Grain"])
    study.configure(classes=["Metal", "Energy", "Grain"])
    assert study.labels() == ["Energy", "Grain", "Metal", "", ""]
    assert [row["label_predicted"] for row in study.export()][3:] == ["Energy", "Metal"]
    assert study.task().labels_used == 3
    for refused in (["Energy", "Grain"], ["A", "B", "C", "D"], ["A", "a", "Metal"]):
        with pytest.raises(UserError):
            study.configure(classes=refused)


@pytest.mark.parametrize("first_to_answer", [0, 1])
def test_a_pick_that_is_corrected_while_a_colleague_reads_it_stays_in_the_evidence(
    study, pair, first_to_answer
):
    study.configure(goal="find-all", answers_needed=2, overlap=1)
    study.answer(position := study.next(pair[0]), "0", pair[0])
    assert study.next(pair[1]) == position
    study.undo(pair[0])
    study.answer(position, "1", pair[first_to_answer])
    assert reviews.status(study).screening.sequence.tolist() == [True]


def test_a_skipped_pick_that_a_lead_decides_is_in_the_evidence(study, pair):
    study.configure(goal="find-all")
    study.answer(position := study.next(pair[0]), Kind.SKIP, pair[0])
    study.decide(position, "1")
    study.answer((position + 1) % 40, "1")  # found by searching
    assert reviews.status(study).screening.sequence.tolist() == [True]


def test_a_limited_question_asks_for_second_opinions_on_its_own_rows_alone(study):
    texts = stories(4)
    study.add_rows([("id", "text"), *zip([8, 9, 7, 1, 2], [*texts, texts[2]], strict=True)])
    study.configure(answers_needed=2, overlap=1)
    for position in range(4):
        study.answer(position, "1")
    reviews.limit_to_ids(study, 2)
    with study.database.read() as session:
        assert progress.tally(session, study.question).by_state[LabelState.WAITING] == 2
    second = study.add_user("Two", Role.ANNOTATOR)
    for position in (2, 3):  # the first for its copy's sake
        assert study.next(second) == position
        study.answer(position, "1", second)
    assert study.task(second) is NoTask.FINISHED
    reviews.limit_to_ids(study)
    assert study.next(second) == 0
