"""Makes the calls of calls.txt, which says how they are written, at two sizes."""

import io
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from benchmarks.speed import accounts
from benchmarks.speed.bench import Bench
from benchmarks.speed.features import files
from benchmarks.speed.polling import until

_SECTIONS = dict(
    re.findall(
        r"(?ms)^\[(.+?)\]\n(.*?)(?=^\[|\Z)", Path(__file__).with_name("calls.txt").read_text()
    )
)
GROUPS = [name for name in _SECTIONS if not name.startswith("_")]
_WAYS = "page", "command", "API"
_UNTIMED = "-"


class FeatureCall(NamedTuple):
    feature: str
    way: str
    request: str
    shows: str


def _calls(text: str) -> Iterator[FeatureCall]:
    for line in text.splitlines():
        if line.startswith("+"):
            name, *values = line[1:].split(" | ")
            yield from _calls(re.sub(r"%(\d)", lambda m: values[int(m[1])], _SECTIONS[name]))  # noqa: B023
        elif line and not line.startswith("#"):
            yield FeatureCall(*(cell.strip() for cell in line.split(" | ")))


def run(group: str, bench: Bench) -> None:
    sizes = bench.scale.usual, 10 * bench.scale.usual
    columns = [f"{way}, {size:,}" for way in _WAYS for size in sizes]
    figures: dict[str, dict[tuple[str, int], str]] = {}
    for size in sizes:
        caller = FeatureCaller(bench, size)
        for (feature, way), calls in groupby(_calls(_SECTIONS[group]), lambda call: call[:2]):
            figure = caller.timed(list(calls))
            if feature != _UNTIMED:
                figures.setdefault(feature, {})[way, size] = figure
                print(f"<!-- {feature}, {way}, {size}: {figure} -->", file=sys.stderr)
    bench.report.table(f"Features, {group}: CPU seconds (and the wait)", ["Feature", *columns])
    for feature, row in figures.items():
        bench.report.row(feature, *(row.get((way, size), "") for way in _WAYS for size in sizes))


class FeatureCaller:
    def __init__(self, bench: Bench, size: int) -> None:
        self._bench, self._size, self._folder = bench, size, bench.new_folder()
        self._server = bench.new_server()
        self._server.pages.headers.update(accounts.csrf(self._server.pages))
        self._values = {"size": str(size), "files": str(size // files.ROWS_A_FILE)}
        self._values |= {"tenth": str(size // 10), "hundredth": str(size // 100)}
        self._values["matched"] = str(size // 110)  # a few of the PDFs fit two references
        self._values["ids"] = json.dumps([str(row) for row in range(size // 2, size)])
        self._values["firsts"] = json.dumps([str(row) for row in range(0, size // 10, 10)])
        texts = [row["text"] for row in files.tweets(bench.corpora, size)[:1000]]
        self._values["texts"] = json.dumps(texts)

    def timed(self, calls: list[FeatureCall]) -> str:
        for name in re.findall(r"@([\w.]+)", " ".join(call.request for call in calls)):
            if not (self._folder / name).exists():
                files.write(self._folder / name, self._bench.corpora, self._size)
        cpu, start = self._cpu_seconds(), time.perf_counter()
        for call in calls:
            try:
                self._make(call)
            except RuntimeError as error:  # the other calls are still worth having
                print(f"{call}: {error}", file=sys.stderr)
                self._bench.report.broke(call.feature, error)
                return "failed"
        waited = time.perf_counter() - start
        self._server.service.wait_until_quiet(0.1)  # what it left to the background counts too
        return f"{self._cpu_seconds() - cpu:.2f} ({waited:.2f})"

    def _cpu_seconds(self) -> float:
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        return self._server.service.cpu_seconds() + commands.ru_utime + commands.ru_stime

    def _make(self, call: FeatureCall) -> None:
        request, shows = (Template(each).substitute(self._values) for each in call[2:])
        times, _, pattern = shows.rpartition(" × ")
        if call.way == "command":
            text = self._command(request)
        elif request.startswith("ANSWER"):
            text = self._answer(*request.split()[1:])
        elif request.startswith("WAIT"):
            asking = "API", "GET", request.split()[1]
            until(lambda: re.search(f'{pattern}|"failed"', self._send(*asking)), 600, pause=0.5)
            text = self._send(*asking)
        else:
            text = self._send(call.way, *request.split(" ", 2))
        found = list(re.finditer(pattern, text))
        if len(found) < int(times or 1):
            raise RuntimeError(f"It shows that {len(found)} times: {text[:300]!r}")
        self._values |= found[0].groupdict()

    def _command(self, line: str) -> str:
        ours = {name: value for name, value in os.environ.items() if not name.startswith("HALVER_")}
        command = [str(self._bench.programs.halver), *shlex.split(line.replace("@", ""))]
        settings = ours | self._server.settings
        done = subprocess.run(command, cwd=self._folder, env=settings, capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        return (done.stdout + done.stderr).decode()

    def _send(self, way: str, method: str, path: str, body: str = "") -> str:
        """Gives the last address and what it holds, which for a zip is its members."""
        sent: dict[str, Any] = {"data": parse_qs(body)}
        if body.startswith("@"):
            top = self._folder / body[1:]
            each = sorted(top.rglob("*.*")) if top.is_dir() else [top]
            named = [(str(file.relative_to(self._folder)), file.read_bytes()) for file in each]
            sent = {"files": [("file", file) for file in named]}
        elif body and way == "API":
            sent = {"json": json.loads(body)}
        client = self._server.api if way == "API" else self._server.pages
        response = client.request(method, path, follow_redirects=True, **sent)
        content = response.content
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        return f"{response.status_code} {response.url}\n{content.decode(errors='replace')}"

    def _answer(self, question: str, kind: str, count: str) -> str:
        """What `next` hands out, by the corpus's own labels."""
        rows = getattr(files, kind)(self._bench.corpora, self._size)
        for _ in range(int(count)):
            row = self._server.api.post(f"{question}/next").raise_for_status().json()["id"]
            self._server.api.put(
                f"{question}/labels/{row}", json={"label": rows[int(row)]["truth"]}
            )
        return self._send("API", "GET", f"{question}/audits")
