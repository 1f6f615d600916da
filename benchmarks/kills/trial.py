"""One project, whose server is killed again and again while people answer without a pause.

Each answer carries a note of its own and is sent once. So a lost one is missed in the end, even
though its document is asked and answered again.
"""

import csv
import io
import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any
from uuid import uuid4

from benchmarks.kills.forked_server import doomed_server
from benchmarks.speed.datasets import TEXT_COLUMN, Datasets
from benchmarks.speed.service import HOST
from halver.accounts import credentials, users
from halver.formats.columns.choice import choose_columns
from halver.formats.readers import open_table
from halver.importing.opened import OpenedFile
from halver.importing.plan import FilePlan, LabelPlan
from halver.importing.run import import_files
from halver.settings import Settings
from halver.store.people import CredentialKind
from halver.workspace import Workspace

FIGURES = "Kills", "Acknowledged", "Cut off", "Cut off but stored"
FAULTS = "Lost", "Half stored"

_PEOPLE = 4
_DOCUMENTS = 3000
_MOST_ANSWERS = 8
"""A server is killed after up to this many acknowledgements, and a further random pause."""
_LONGEST_PAUSE_SECONDS = 0.03
_PROJECT = "/api/v1/projects/tickets"
_QUESTION = f"{_PROJECT}/questions/label"


class Trial:
    def __init__(self, settings: Settings, seed: int) -> None:
        self._settings, self._rng = settings, random.Random(seed)
        dataset = Datasets(settings.folder(), settings.folder()).tickets(_DOCUMENTS)
        self._truth = dataset.answers
        self._sent: set[str] = set()
        self._acknowledged: set[str] = set()
        workspace, table = Workspace(settings), open_table(dataset.file, dataset.file.name)
        plan = FilePlan(name=dataset.file.name, columns=choose_columns(table, text=[TEXT_COLUMN]))
        import_files(workspace, [OpenedFile(dataset.file, plan, table)], "tickets", LabelPlan())
        with workspace.database.write() as session:
            people = [users.add(session, f"Person {n}", is_admin=True) for n in range(_PEOPLE)]
            self._tokens = [credentials.issue(session, p.id, CredentialKind.TOKEN) for p in people]
        workspace.database.engine.dispose()  # so that each server recovers the database alone

    def run(self, kills: int) -> Counter[str]:
        """A count for each of `FIGURES` and `FAULTS`."""
        for _ in range(kills):
            self._one_life()
        with doomed_server(self._settings) as port:
            log, export = self._table(port, "answers"), self._table(port, "export")
        stored = {row["note"] for row in log}
        answered = {(row["halver_id"], row["label"]) for row in log}
        labelled = {(row["halver_id"], row["label"]) for row in export}
        cut_off = self._sent - self._acknowledged
        counts = kills, len(self._acknowledged), len(cut_off), len(cut_off & stored)
        faults = len(self._acknowledged - stored), len(answered ^ labelled)
        return Counter(dict(zip(FIGURES + FAULTS, counts + faults, strict=True)))

    def _one_life(self) -> None:
        is_due, goal = (
            threading.Event(),
            len(self._acknowledged) + self._rng.randint(1, _MOST_ANSWERS),
        )
        with ThreadPoolExecutor(_PEOPLE) as threads, doomed_server(self._settings) as port:
            people = [threads.submit(self._work, port, t, goal, is_due) for t in self._tokens]
            for person in people:
                person.add_done_callback(lambda _: is_due.set())
            is_due.wait()
            time.sleep(self._rng.uniform(0, _LONGEST_PAUSE_SECONDS))
            has_ended_early = any(person.done() for person in people)
        for person in people:
            person.result()
        if has_ended_early:
            raise RuntimeError("A connection broke before the kill.")

    def _work(self, port: int, token: str, goal: int, is_due: threading.Event) -> None:
        connection = HTTPConnection(HOST, port, timeout=120)
        with closing(connection), suppress(ConnectionError, HTTPException):
            while True:
                row = json.loads(_call(connection, token, "POST", f"{_QUESTION}/next"))["id"]
                self._sent.add(note := f"note {uuid4()}")
                answer = {"label": self._truth[int(row)], "note": note}
                _call(connection, token, "PUT", f"{_QUESTION}/labels/{row}", answer)
                self._acknowledged.add(note)
                if len(self._acknowledged) >= goal:
                    is_due.set()

    def _table(self, port: int, name: str) -> list[dict[str, str]]:
        with closing(HTTPConnection(HOST, port, timeout=120)) as connection:
            content = _call(connection, self._tokens[0], "GET", f"{_PROJECT}/{name}")
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def _call(
    connection: HTTPConnection, token: str, method: str, path: str, body: Any = None
) -> bytes:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request(method, path, body and json.dumps(body).encode(), headers)
    response = connection.getresponse()
    content = response.read()
    if response.status >= 300:
        raise RuntimeError(f"{path} gave {response.status}: {content[:300]!r}")
    return content
