import subprocess
import sys

import pytest

from tests.support.corpus import stories

LABELS = "/projects/news/questions/label/labels"


@pytest.mark.backend("postgres")
def test_while_postgres_is_down_an_answer_is_refused_plainly_and_then_work_goes_on(
    study, web, postgres
):
    study.add_texts(stories(3))
    api = web.api()
    api.put(f"{LABELS}/0", json={"label": "1"}).raise_for_status()
    postgres.stop()
    try:
        refused = api.put(f"{LABELS}/1", json={"label": "0"})
    finally:
        postgres.start()
    assert (refused.status_code, "database" in refused.json()["detail"]) == (503, True)
    api.put(f"{LABELS}/2", json={"label": "0"}).raise_for_status()
    assert study.labels() == ["1", "", "0"]


def test_the_log_names_an_error_but_not_the_text_in_it():
    code = """
import sys
from halver import failures
failures.start_logging()
try:
    int(sys.argv[1])
except ValueError as error:
    failures.describe(error)
"""
    log = subprocess.run(
        [sys.executable, "-c", code, "confidential"], capture_output=True, text=True
    ).stderr
    assert ("ValueError" in log, "confidential" in log) == (True, False)
