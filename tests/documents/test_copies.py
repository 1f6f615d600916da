import pytest

from halver.documents import copies, merges, sources
from halver.errors import NotFoundError
from halver.store import documents
from halver.store.projects import Project
from halver.store.sources import Likeness, MergeState
from tests.support import searching
from tests.support.tables import HEADER, OIL, PUBMED, RAIN, SCOPUS, add_tables

ROWS = [("text", "shop"), ("Good food", "a"), ("Good food", "b"), ("Good food", "a")]


def originals(study):
    with study.database.read() as session:
        return documents.copies(session, study.project)


def offers(study):
    with study.database.read() as session:
        offered = merges.by_state(session, study.project)[MergeState.OFFERED]
    return [(merge.position, merge.earlier_position, merge.likeness) for merge in offered]


def test_a_shown_column_parts_copies_only_once_the_lead_knows_the_cost(study):
    add_tables(study, ROWS)
    study.answer(study.next(), "1")
    with pytest.raises(copies.LabelsAtStakeError, match="lose it: 1"):
        copies.show_columns(study.workspace, study.project.id, ["shop"])
    assert (study.project.shown_columns, study.labels()) == ([], ["1", "1", "1"])

    assert copies.show_columns(study.workspace, study.project.id, ["shop"], True) == 1
    assert (originals(study), study.labels(), study.next()) == ({2: 0}, ["1", "", "1"], 1)
    assert copies.show_columns(study.workspace, study.project.id, []) == 0
    assert study.labels() == ["1", "1", "1"]


def test_added_rows_are_compared_on_everything_shown(study):
    add_tables(study, ROWS)
    copies.show_columns(study.workspace, study.project.id, ["SHOP"])
    add_tables(study, [ROWS[0], ("Good food", "b"), ("Good food", "c")])
    assert originals(study) == {2: 0, 3: 1}


def test_repeated_references_are_offered_but_not_merged_unasked(study):
    add_tables(study, SCOPUS)
    summary = add_tables(study, PUBMED).messages
    assert offers(study) == [
        (2, 0, Likeness.DOI),
        (3, 1, Likeness.TITLE),
        (4, 0, Likeness.DOI_ALONE),
    ]
    assert originals(study) == {}
    assert "repeat another: 3." in summary[-1]


def test_a_merge_shares_the_label_shows_the_fuller_text_and_can_be_undone(study):
    add_tables(study, SCOPUS, PUBMED)
    study.answer(0, "1")
    assert merges.merge_likely(study.workspace, study.project) == (2, 0)
    assert (originals(study), study.labels()) == ({0: 2, 3: 1}, ["1", "", "1", "", ""])
    with study.database.read() as session:
        assert sources.counts(session, study.project).merged == 2
        assert searching.found(study, "good") == [3]

    assert merges.decide(study.workspace, study.project.id, [2], MergeState.APART) == 1
    assert (originals(study), study.labels()) == ({3: 1}, ["1", "", "", "", ""])
    with pytest.raises(NotFoundError):
        merges.decide(study.workspace, study.project.id, [1], MergeState.MERGED)


def test_references_with_opposite_labels_are_merged_only_when_the_lead_insists(study):
    add_tables(study, SCOPUS, PUBMED)
    study.answer(0, "1")
    study.answer(2, "0")
    with pytest.raises(merges.OppositeLabelsError):
        merges.decide(study.workspace, study.project.id, [2], MergeState.MERGED)
    assert merges.merge_likely(study.workspace, study.project) == (1, 0)
    assert originals(study) == {3: 1}
    merges.decide(study.workspace, study.project.id, [2], MergeState.MERGED, drop_labels=True)
    assert originals(study) == {0: 2, 3: 1}


def test_merges_outlast_added_documents_and_shown_columns(study):
    add_tables(study, SCOPUS, PUBMED)
    merges.merge_likely(study.workspace, study.project)
    add_tables(study, [HEADER, PUBMED[2]])
    copies.show_columns(study.workspace, study.project.id, ["year"])
    assert originals(study) == {0: 2, 3: 1, 5: 1}


@pytest.mark.backend("sqlite")
def test_different_publications_with_like_titles_are_not_offered(study):
    rows = [
        ("Editorial", "2020", ""),
        ("Editorial", "2020", ""),
        (f"{OIL}, part I", "2020", ""),
        (f"{OIL}, part II", "2020", ""),
        (f"{OIL}, part II", "2010", ""),
        ("A yearly report on the state of the seas", "2020", "10.1000/a"),
        ("A yearly report on the state of the seas", "2020", "10.1000/b"),
    ]
    add_tables(study, [("title", "year", "doi"), *rows])
    assert (offers(study), originals(study)) == ([], {})


@pytest.mark.backend("sqlite")
def test_a_placeholder_for_the_abstract_makes_no_copies(study):
    placeholders = ["[No abstract available]", "NA", "n/a", "-", "Kein Abstract vorhanden."]
    abstracts = [*placeholders, "Rain helps wheat."]
    add_tables(study, [("title", "abstract"), *(("Editorial", a) for a in abstracts for _ in "12")])
    for position in range(0, 12, 2):
        study.answer(position, "1")
    assert study.labels()[1::2] == ["", "", "", "", "", "1"]


def test_shown_columns_part_references_only_where_an_older_halver_stored_them_so(study):
    add_tables(study, [HEADER, *((year, OIL, "Refiners wait.", year, "") for year in "12")])
    copies.show_columns(study.workspace, study.project.id, ["year"])
    assert originals(study) == {1: 0}

    with study.database.write() as session:
        session.get_one(Project, study.project.id).parting_columns = ["year"]
    copies.show_columns(study.workspace, study.project.id, [])
    assert originals(study) == {}


@pytest.mark.backend("sqlite")
def test_titles_are_matched_without_a_year_and_despite_subtitles_and_tags(study):
    story, other_story = "Refiners wait for spring. " * 4, "Nobody ever buys in a hard frost. " * 4
    first = [(OIL, "", "Li B"), (RAIN, story, "Li B"), ("Letter to the editor in reply", "", "")]
    add_tables(study, [("title", "abstract", "authors", "year"), *((*r, "2020") for r in first)])
    expected = {
        (f"{RAIN}.", "", "Roy C"): None,
        (OIL.upper(), "", "Li, Bo"): Likeness.TITLE,
        (f"[{OIL}]. [Review] [12 refs] [German]", "", ""): Likeness.TITLE,
        (f"{OIL}: a survey", "", ""): Likeness.SUBTITLE,
        (f"{RAIN} - A Repository", story, "Li B"): Likeness.TITLE,
        (RAIN, other_story, "Li B"): Likeness.TITLE_ALONE,
        (f"{OIL}: Part II", "", ""): None,
        (f"{OIL}. Authors' reply", "", ""): None,
        (f"{OIL} [Erratum]", "", ""): None,
        ("Letter to the editor in reply", "", ""): None,
    }
    add_tables(study, [("title", "abstract", "authors"), *expected])
    found = {position: likeness for position, _, likeness in offers(study)}
    assert [found.get(3 + n) for n in range(len(expected))] == list(expected.values())


def test_merging_and_parting_one_by_one_gives_the_copies_of_the_whole_project(study):
    add_tables(study, SCOPUS, PUBMED, [HEADER, PUBMED[2], PUBMED[1]])
    for position, state in [(2, "merged"), (4, "merged"), (3, "merged"), (2, "apart")]:
        merges.decide(study.workspace, study.project.id, [position], MergeState(state))
        with study.database.read() as session:
            assert originals(study) == copies.work_out(session, study.project)
    assert originals(study) == {3: 1, 5: 1, 6: 2, 4: 0}
