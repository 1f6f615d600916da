"""Read documents into a bundle, a few seconds' worth in each call of a child process.

So the caps hold for one file and not for thousands, and a file that passes them is left out.
"""

import json
import time
from dataclasses import astuple
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from halver.formats.documents import bundle
from halver.formats.documents.kinds import PROBLEM, DocumentKind, documents_in
from halver.formats.gathering.given_files import FileOpener, GivenFile
from halver.formats.limits import check_size
from halver.formats.packing import DAMAGED_PACKING, UNPACKING_ERRORS
from halver.processes import StoppedError, pool

_SECONDS_A_CALL = 10
_MOST_STOPS = 3
_TOO_HEAVY = "The file takes too much time or memory to read."
_PROGRESS_BYTES = 64


class Bundling:
    """All that it knows is in files, since a child may be killed at any point."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "bundle"
        self._waiting, self._progress = folder / "waiting", folder / "progress"

    def prepare(self, documents: list[GivenFile], content_hash: str) -> None:
        with self._waiting.open("w", encoding="ascii") as waiting:
            waiting.writelines(json.dumps(astuple(entry)) + "\n" for entry in documents)
        size = self.path.write_bytes(bundle.MARK + content_hash.encode() + b"\n")
        self._progress.write_text(json.dumps([0, size]))

    def run(self, largest: Path) -> None:
        """`largest` is the one of the given files that sets the caps."""
        stops, was_stopped = 0, False
        while True:
            try:
                if pool.read(largest, partial(self._go_on, was_stopped=was_stopped)):
                    return
                was_stopped = False
            except StoppedError:
                stops, was_stopped = stops + 1, True
                if stops > _MOST_STOPS:
                    raise

    def _go_on(self, _: Path, was_stopped: bool) -> bool:
        """Whether all files are read."""
        first, size = json.loads(self._progress.read_text())  # files read, and bytes written
        until = time.process_time() + _SECONDS_A_CALL
        with (
            self._waiting.open(encoding="ascii") as waiting,
            self.path.open("r+b") as out,
            self._progress.open("r+b", buffering=0) as progress,
            FileOpener() as opener,
        ):
            out.truncate(out.seek(size))
            for done, line in enumerate(islice(waiting, first, None), first + 1):
                entry = GivenFile(*json.loads(line))
                if was_stopped and done == first + 1:
                    out.write(bundle.line_of(entry.name, {PROBLEM: _TOO_HEAVY}))
                else:
                    _add(entry, opener, out)
                out.flush()
                progress.seek(0)
                progress.write(json.dumps([done, out.tell()]).ljust(_PROGRESS_BYTES).encode())
                if time.process_time() > until:
                    return False
        return True


def _add(entry: GivenFile, opener: FileOpener, out: IO[bytes]) -> None:
    kind = DocumentKind(entry.kind or "")
    try:
        with opener.open(entry) as file:
            for number, cells in enumerate(documents_in(file, kind), 1):
                named = {"id": f"{entry.name}:{number}"} if kind is DocumentKind.MAILBOX else {}
                out.write(bundle.line_of(entry.name, named | cells))
                check_size(out.tell(), unpacked=True)
    except UNPACKING_ERRORS:
        out.write(bundle.line_of(entry.name, {PROBLEM: DAMAGED_PACKING}))
