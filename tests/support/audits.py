"""Short ways to train a model and audit it."""

import json

import numpy as np
import pytest

from halver.results.audits import audited_rows, findings, starting
from halver.store.answers import Origin
from tests.support.corpus import is_oil, stories


@pytest.fixture
def trained(study, monkeypatch):
    """200 stories, of which the first 24 are labelled. Audits draw the same sample every time."""
    seeded = np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda seed=0: seeded(seed))
    study.add_texts(stories(200))
    for position in range(24):
        study.answer(position, is_oil(position))
    return study


def start(study, size=40):
    return starting.start(study.workspace, study.question, study.lead, size)


def answer_sample(study, truth=is_oil):
    asked = []
    while getattr(task := study.task(), "origin", None) is Origin.AUDITED:
        asked.append(task.document.position)
        study.answer(asked[-1], truth(asked[-1]))
    return asked


def latest(study):
    return findings.up_to_date(study.workspace, study.question)[0]


def audited(study, number=1):
    chunks = audited_rows.export(study.workspace, study.question, number, "jsonl").chunks
    return [json.loads(line) for line in b"".join(chunks).splitlines()]
