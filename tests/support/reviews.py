"""Short ways to screen a review."""

import pytest

from halver.documents import row_filters
from halver.results import chart_data, targets
from tests.support.corpus import is_oil, stories


@pytest.fixture
def review(study):
    """160 stories with 40 matches, and a recall target of 90%."""
    study.add_texts(stories(160)).configure(goal="find-all")
    set_targets(study, recall=0.9)
    return study


def set_targets(study, **wanted):
    question = study.question
    with study.database.write() as session:
        targets.change(session, question, targets.TargetSettings(**wanted))


def limit_to_ids(study, most=None):
    conditions = [] if most is None else [{"column": "id", "test": "<=", "value": str(most)}]
    row_filters.limit(study.database, study.question, conditions)


def label(study, count):
    for _ in range(count):
        position = study.next()
        study.answer(position, is_oil(position))


def label_until_advised(study, truth=is_oil):
    """Gives the positions that were read."""
    read = []
    while not (task := study.task()).may_stop:
        read.append(task.document.position)
        study.answer(read[-1], truth(read[-1]))
    return read


def status(study):
    return chart_data.recall(study.workspace, study.question)
