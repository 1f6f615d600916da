import pytest

from halver.importing import run
from halver.web.pages.documents.preview_form import field
from tests.support.corpus import is_oil, stories, write_csv
from tests.support.reviews import label_until_advised, set_targets, status
from tests.support.stages import SCREENING, Stages
from tests.support.web import words


def test_an_update_asks_only_about_new_records_and_tests_their_recall_alone(study, web):
    texts = stories(220)
    study.add_texts(texts[:120]).configure(goal="find-all")
    set_targets(study, recall=0.8)
    stages = Stages(study, web)
    api, update = stages.api, f"{SCREENING}/update"
    assert "Add the new search’s files first" in api.put(update, json={"earlier_files": 1}).text
    read = label_until_advised(study)
    unread = sorted(set(range(120)) - set(read))
    assert len(stages.assess_all()) == 30

    repeats = [texts[0], texts[unread[0]], texts[unread[1]], texts[120]]
    study.add_rows([("id", "text"), *enumerate([*texts[120:], *repeats], 120)])
    assert status(study).coverage.unread == len(unread) + 100  # a forgotten file, so far
    api.put(update, json={"earlier_files": 1}).raise_for_status()
    assert api.get(update).json() == {"earlier_files": 1}
    # The 30 earlier matches are no evidence, so 25 new ones could not hide behind them.
    assert (status(study).coverage.found, status(study).assured_recall) == (0, 0)
    new = label_until_advised(study)
    assert set(new) < set(range(120, 220)) and sum(map(is_oil, new)) == 25
    assert len(status(study).screening.sequence) == len(new)
    assert stages.assess_all() == list(range(120, 220, 4))

    flow = stages.counts()
    assert (flow["identified"], flow["duplicates"], flow["duplicates_of_previous"]) == (104, 4, 3)
    assert (flow["screened"], flow["not_screened"]) == (len(new), 100 - len(new))
    assert flow["previous"] == {
        "records": 120,
        "not_screened": len(unread),
        "included": 30,
        "awaiting": 0,
    }
    assert (flow["included"], flow["total_included"]) == (25, 55)
    report = words(web.browser().get(f"/questions/{study.question.id}/report"))
    assert "Total reports included in review (n = 55)" in report
    assert f"Of those, {len(unread)} had been left unread" in report
    assert "With the 30 of its previous version, the review includes 55 reports." in report

    # Taken back, its picks are still no evidence about the records that they could not be.
    api.put(update, json={"earlier_files": 0}).raise_for_status()
    assert status(study).views[0].batch_count == 2
    assert (stages.counts()["identified"], stages.counts()["included"]) == (224, 55)


@pytest.mark.backend("sqlite")
def test_the_preview_asks_whether_files_are_a_new_search(study, web):
    study.add_texts(stories(6)).configure(goal="find-all")
    browser = web.browser()
    for search, earlier in [("same", 0), ("new", 2), ("same", 2)]:
        rows = [["text"], *([f"{text} {search} {earlier}"] for text in stories(5))]
        file = write_csv(study.folder / "more.csv", rows).read_bytes()
        sent = browser.post(f"/projects/{study.project.id}/uploads", files={"file": file})
        preview = sent.headers["location"]
        assert "A new search, which updates the review" in words(browser.get(preview))
        browser.post(preview, data={field("text", 0): "text", "review": "label", "search": search})
        run.run(study.workspace, preview.split("/")[-1])
        assert web.api().get(f"{SCREENING}/update").json() == {"earlier_files": earlier}
    assert status(study).coverage.unread == 10
