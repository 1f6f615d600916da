import random
import re
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from halver.documents import merges, removal, row_filters
from halver.errors import UserError
from halver.results.report import flow_diagram, prisma
from halver.store.answers import Kind
from halver.store.projects import Role
from halver.store.sources import MergeState
from tests.support.corpus import stories, write_csv
from tests.support.reviews import status
from tests.support.stages import FULL, SCREENING, Stages
from tests.support.web import words

HEADER = ("id", "title", "abstract", "year", "included")
SUMS = {
    "identified": ["duplicates", "removed", "not_screened", "screened"],
    "screened": ["screening_excluded", "screening_undecided", "sought"],
    "sought": ["not_retrieved", "not_assessed", "assessed"],
    "assessed": ["excluded", "undecided", "included"],
}


def search_file(study, rng, ids):
    """With copies, near copies, rows without text and decisions from elsewhere."""
    titles, rows = stories(24), []
    for number in ids:
        title, abstract = rng.choice(titles), rng.choice(["Short.", "A longer one."])
        text = ("", "") if rng.random() < 0.1 else (title, abstract)
        rows.append((number, *text, 2000 + titles.index(title), rng.choice(["", "", "", 1, 0])))
    path = write_csv(study.folder / f"search{ids[0]}.csv", [HEADER, *rows])
    study.add_file(path, text=["title", "abstract"], label="included")


def boxes(svg):
    """The counts of each box, without the indented ones, which are parts of the one above."""
    found, left = [], 0
    for element in ElementTree.fromstring(svg):
        if element.tag.endswith("rect") and element.get("stroke"):
            found.append([])
            left = float(element.get("x"))
        elif count := re.search(r"\(n\s=\s(\d+)\)", element.text or ""):
            found[-1] += [int(count[1])] if float(element.get("x")) - left < 15 else []
    return found


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.backend("sqlite")
def test_the_diagram_adds_up_and_agrees_with_the_work_at_every_step(study, web, seed):
    rng = random.Random(seed)
    search_file(study, rng, range(16))
    search_file(study, rng, range(16, 32))
    study.configure(goal="find-all")
    stages = Stages(study, web, reasons=["Too old", "Too small"])
    users = [study.lead, study.add_user("Ann", Role.ANNOTATOR)]
    apis, api, project = [web.api(user) for user in users], stages.api, study.project

    def screen():
        study.answer(
            at, rng.choice([True] * 5 + [False, Kind.UNSURE, Kind.SKIP]), rng.choice(users)
        )

    def assess():
        who = rng.choice(apis)
        position = at if (asked := stages.next(who)) is None or rng.random() < 0.2 else asked
        answer = rng.choice(
            [{}, {}, {"label": "0", "reason": rng.choice(["Too old", "Too small"])}]
        )
        stages.assess(position, api=who, **answer)

    def limit():
        years = [{"column": "year", "test": ">=", "value": str(rng.randint(2000, 2010))}]
        row_filters.limit(study.database, study.question, rng.choice([years, []]))

    acts = [
        *[screen, assess] * 4,
        limit,
        lambda: study.undo(rng.choice(users)),
        lambda: study.decide(at, rng.choice("110")),
        lambda: api.patch(
            rng.choice([SCREENING, FULL]), json={"answers_needed": rng.randint(1, 2)}
        ),
        lambda: api.request(rng.choice(["PUT", "PUT", "DELETE"]), f"{FULL}/not-retrieved/{at}"),
        lambda: merges.decide(study.workspace, project.id, [at], rng.choice([*MergeState]), True),
        lambda: removal.remove(study.workspace, project.id, [at]),
        lambda: api.put(f"{SCREENING}/update", json={"earlier_files": rng.randint(0, 1)}),
    ]
    seen = set()
    for _ in range(110):
        at = rng.randrange(32)
        with suppress(UserError):
            rng.choice(acts)()
        flow = prisma.flow(study.workspace, study.question)
        counts = flow.model_dump()
        seen |= {name for name, count in counts.items() if count}
        for whole, parts in SUMS.items():
            assert counts[whole] == sum(counts[part] for part in parts), whole
        assert flow.identified == sum(each.records for each in flow.sources)
        assert flow.excluded == sum(flow.excluded_by_reason.values())
        assert flow.screening_excluded == sum(flow.screening_excluded_by_reason.values())
        drawn = boxes(flow_diagram.svg(flow))
        for step in range(0, 8, 2):
            assert drawn[step][0] == sum(drawn[step + 1]) + drawn[step + 2][0]

        # The stopping rule works its numbers out by itself.
        read = status(study).coverage
        assert (flow.not_screened, flow.screened) == (read.unread, read.labelled + read.undecided)

    for who in apis:
        stages.assess_all(who)
    api.put(f"{SCREENING}/update", json={"earlier_files": 0})
    flow, sought = stages.counts(), {each["id"] for each in api.get(f"{FULL}/full-texts").json()}
    rows = [row for row in study.export() if row["halver_id"] in sought]
    assert [row["label"] for row in rows] == ["1"] * flow["sought"]
    assert flow["not_assessed"] == 0
    assert [row["full"] for row in rows].count("1") == flow["included"]
    assert [row["full"] for row in rows].count("0") == flow["excluded"]
    assert seen >= {"duplicates", "removed", "screening_undecided", "assessed"}


@pytest.mark.backend("sqlite")
def test_users_text_stays_text_and_the_report_covers_both_stages(study, web):
    reason = "</text><script>alert(1)</script> & " + "W" * 60
    study.add_file(
        write_csv(study.folder / "a<b>\x01&.csv", [("id", "text"), *enumerate(stories(9))])
    )
    study.configure(goal="find-all")
    stages = Stages(study, web, reasons=[reason])
    stages.include(0, 1, 2, 3)
    stages.api.post(f"{SCREENING}/batches", json={"ids": ["4", "5"], "label": "0"})
    stages.assess(0)
    stages.assess(1, "0", reason=reason)
    stages.api.put(f"{FULL}/not-retrieved/2")
    svg = ElementTree.fromstring(stages.api.get(f"{FULL}/prisma.svg").content)
    tags = {element.tag.split("}")[1] for element in svg.iter()}
    assert tags == {"svg", "title", "rect", "text", "polyline", "polygon"}
    letters = "".join("".join(svg.itertext()).split())
    assert reason.replace(" ", "") in letters and "a<b>&.csv" in letters and "CCBY4.0" in letters
    assert "Recordsscreened(n=6)Decidedinbulk,unread(n=2)" in letters

    for here in (stages.here, f"/questions/{study.question.id}"):
        report = web.browser().get(f"{here}/report")
        assert "<script>alert" not in report.text
        assert "included (4), could not retrieve 1, and assessed 2" in words(report)
        assert "and included 1. A decision was still due on 1 report." in words(report)
