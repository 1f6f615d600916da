"""A client that costs a fraction of httpx's CPU, for load that shares the server's cores."""

import json
from collections.abc import Sequence
from http.client import HTTPConnection

from benchmarks.speed.service import HOST
from benchmarks.speed.turns import Pick


class LightClient:
    def __init__(
        self, port: int, token: str, path: str, answers: Sequence[str], labelled: set[int]
    ) -> None:
        self.labelled = labelled
        self._connection = HTTPConnection(HOST, port, timeout=900)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._path = path
        self._answers = answers

    def pick(self) -> Pick:
        document = json.loads(self._send("POST", "next"))
        return Pick(int(document["id"]), document["labels_used"])

    def answer(self, row: int) -> None:
        self._send("PUT", f"labels/{row}", json.dumps({"label": self._answers[row]}).encode())
        self.labelled.add(row)

    def close(self) -> None:
        self._connection.close()

    def _send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        self._connection.request(method, f"{self._path}/{path}", body, self._headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} gave {response.status}: {content[:300]!r}")
        return content
