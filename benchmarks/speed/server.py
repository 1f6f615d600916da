"""One `halver serve` with a data folder of its own."""

import shutil
import sqlite3
import statistics
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from benchmarks.speed import accounts
from benchmarks.speed.service import HOST, Service, free_port, http_client


class Server:
    def __init__(
        self,
        halver: Path,
        folder: Path,
        embeddings: bool,
        is_released: bool = False,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        self.port = free_port()
        self.api, self.pages = http_client(self.port), http_client(self.port)
        self.token = ""
        self.empty_mb = 0.0
        """Its own resident size before it had a project."""
        self.settings = {"HALVER_DATA_DIR": str(folder / "data"), **(settings or {})}
        self._folder, self._data = folder, Path(self.settings["HALVER_DATA_DIR"])
        self._command = [str(halver), "serve", "--no-browser", "--host", HOST]
        self._command += ["--port", str(self.port)]
        if not embeddings:
            self.settings["HALVER_EMBEDDINGS"] = "off"
        if is_released:
            self.settings["PYTHONPATH"] = ""  # the caller's could lead to today's code
        self.service = Service(self._command, self.settings, folder)

    def sign_in(self) -> None:
        """As the first admin, by the link that the server prints."""
        self.service.wait_for(self.api, "/healthz")
        self.pages.get(accounts.found_in(self.service.log.read_text(), r"(/sign-in/\w+)"))
        self.token = accounts.new_token(self.pages)
        self.api.headers["Authorization"] = f"Bearer {self.token}"
        self.service.wait_until_quiet()
        self.empty_mb = self.service.own_mb()

    def start_again(self, **changed_settings: str) -> None:
        self.settings |= changed_settings
        self.service = Service(self._command, self.settings, self._folder)
        self.service.wait_for(self.api, "/healthz")

    def floor_ms(self) -> float:
        """What two requests cost when they do nothing."""
        pairs = []
        for _ in range(40):
            start = time.perf_counter()
            self.api.get("/healthz")
            self.api.get("/healthz")
            pairs.append(time.perf_counter() - start)
        return 1000 * statistics.median(pairs)

    def database_bytes(self) -> int:
        """With the pages that are only in the write-ahead log so far."""
        address = f"{(self._data / 'halver.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(database.execute(query).fetchone()[0])

    def disk_bytes(self, pattern: str) -> int:
        sizes = [path.stat().st_size for path in self._data.glob(pattern) if path.is_file()]
        if not sizes:
            raise RuntimeError(f"The data folder has no {pattern}.")
        return sum(sizes)

    def mapped_features_mb(self) -> tuple[float, float]:
        return self.service.mapped_mb(self._data / "cache")

    def close(self) -> None:
        self.api.close()
        self.pages.close()
        self.service.stop()
        shutil.rmtree(self._folder)
