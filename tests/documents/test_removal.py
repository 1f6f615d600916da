import pytest

from halver.annotation import disputes, progress
from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.documents import merges, removal, sources
from halver.errors import ConflictError, UserError
from halver.results import question_status
from halver.results.audits import findings, starting
from halver.store import documents
from halver.store.answers import Kind, LabelState
from tests.support.corpus import is_oil, stories
from tests.support.reviews import label, label_until_advised, review, status  # noqa: F401
from tests.support.tables import PUBMED, SCOPUS, add_tables
from tests.support.web import words


def remove(study, positions):
    return removal.remove(study.workspace, study.project.id, positions)


def restore(study, positions):
    return removal.restore(study.workspace, study.project.id, positions)


def read(study, function, *more):
    with study.database.read() as session:
        return function(session, *more)


def learnt(study):
    return study.workspace.selection.model(study.question).labels


def test_removed_rows_count_nowhere_and_come_back_whole(study, other_process):
    study.add_texts(stories(12)).configure(answers_needed=2)
    ann = study.add_user("Ann")
    for position in (0, 1, 4, 5):
        for user in (ann, study.lead):
            study.answer(position, is_oil(position), user)
    study.answer(6, True, ann)
    study.answer(7, Kind.UNSURE, ann)
    assert other_process.next() == 6
    before, trained = study.export(), learnt(other_process)

    assert (remove(study, range(4, 10)), remove(study, [4])) == (6, 0)
    assert [row["id"] for row in study.export()] == ["0", "1", "2", "3", "10", "11"]
    assert set(learnt(other_process)) == {0, 1}
    tally = read(study, progress.tally, study.question)
    assert +tally.by_state == {LabelState.SETTLED: 2}
    assert read(study, disputes.undecided, study.question, None, 10) == []
    assert [file.rows for file in read(study, sources.by_file, study.project)] == [6]
    assert other_process.next() in {2, 3, 10, 11}
    with pytest.raises(UserError, match="no documents"):
        remove(study, range(12))

    assert restore(study, range(12)) == 6
    assert (study.export(), learnt(other_process)) == (before, trained)


def test_a_removed_original_leaves_its_label_to_its_duplicates(study, tmp_path):
    study.add_texts(["Oil is dear", "Rain fell", "Oil is dear", "Oil is dear", "Rain fell"])
    study.answer(0, True)
    remove(study, [0, 1])
    assert (study.labels(), study.next()) == (["1", "1", ""], 4)
    assert read(study, progress.tally, study.question).total == 1

    (path := tmp_path / "news.zip").write_bytes(
        b"".join(archive.export(study.workspace, study.project).chunks)
    )
    opened = unarchive(study.workspace, path, study.lead, "again")
    assert read(study, documents.copies, opened) == {0: 2, 3: 2, 1: 4}

    study.answer(2, False)
    assert (study.labels(), learnt(study)) == (["0", "0", ""], {2: "0"})
    assert read(study, progress.tally, study.question).by_value == {"0": 1}


def test_a_later_upload_takes_nothing_from_removed_rows(study):
    study.add_texts(["Oil is dear", "Rain fell"])
    study.answer(0, True)
    remove(study, [0])
    study.add_rows([("id", "text"), ("a", "Oil is dear"), ("b", "Oil is dear")])
    assert study.labels() == ["", "", ""]
    assert read(study, documents.copies, study.project) == {3: 2}
    restore(study, [0])
    assert study.labels() == ["1", "", "1", "1"]


def test_a_merged_reference_is_read_in_place_of_a_removed_one(study, web):
    add_tables(study, SCOPUS, PUBMED)
    merges.merge_likely(study.workspace, study.project)
    study.answer(2, True)
    remove(study, range(2, 5))
    assert [file.rows for file in read(study, sources.by_file, study.project)] == [2, 0]
    assert read(study, sources.counts, study.project) == sources.RepeatCounts(copies=0, merged=0)
    assert (study.labels(), study.next()) == (["1", ""], 1)
    study.configure(goal="find-all")
    flow = web.api().get("/projects/news/questions/label/prisma").json()
    names = "identified", "duplicates", "screened", "not_screened", "sought"
    assert [flow[name] for name in names] == [2, 0, 1, 1, 1]
    report = web.browser().get(f"/questions/{study.question.id}/report")
    assert "Rows uploaded 2 " in words(report)


@pytest.mark.backend("sqlite")
def test_picks_are_no_evidence_about_rows_that_were_removed_then(review):  # noqa: F811
    remove(review, range(100, 160))
    assert max(label_until_advised(review)) < 100
    restore(review, range(100, 160))
    assert not review.task().may_stop
    assert 60 in status(review).views[0].unread


@pytest.mark.backend("sqlite")
def test_an_audit_keeps_its_rows_and_says_when_they_are_no_longer_the_projects(study):
    study.add_texts(stories(80))
    label(study, 12)
    remove(study, range(70, 80))
    audit = starting.start(study.workspace, study.question, study.lead, 70)
    assert audit.unlabelled + sum(audit.known.values()) == 70
    with pytest.raises(ConflictError, match="audit"):
        remove(study, [0])
    findings.finish(study.workspace, study.question, audit.number)
    before = question_status.of(study.workspace, study.question).audited
    remove(study, [0])
    after = question_status.of(study.workspace, study.question).audited
    assert (before.is_of_other_rows, after.is_of_other_rows) == (False, True)
    assert after.findings == before.findings

    restore(study, [0])
    study.add_texts(["The wrong file"])
    assert question_status.of(study.workspace, study.question).audited.is_of_other_rows
    remove(study, [80])
    again = question_status.of(study.workspace, study.question).audited
    assert (again.is_of_other_rows, again.is_of_earlier_model) == (False, True)


@pytest.mark.backend("sqlite")
def test_a_removed_row_says_so_on_its_page(study, web):
    remove(study.add_texts(stories(2)), [1])
    browser, url = web.browser(), f"/questions/{study.question.id}/documents"
    assert ["has been removed" in words(browser.get(f"{url}/{n}")) for n in (0, 1)] == [False, True]


@pytest.mark.backend("sqlite")
def test_a_removal_holds_while_a_larger_corpus_is_being_prepared(study, monkeypatch):
    study.add_texts(stories(8)).next()
    monkeypatch.setattr(study.workspace.features, "get", lambda *_, **__: None)
    study.add_rows([("id", "text"), ("a", "A late story")])
    remove(study, range(8))
    assert study.next() == 8
