"""The real ASReview LAB, driven by the calls that its own front end makes.

It keeps its default model, and runs without sign-in, as it does by default. Three things that its
front end does are left out, each in its favour: it also fetches the stopping rule after every
answer, it waits for an animation before it fetches a record, and it asks for the first record only
every four seconds.
"""

from pathlib import Path
from typing import Any

from benchmarks.speed.datasets import Dataset
from benchmarks.speed.service import HOST, Service, free_port, http_client
from benchmarks.speed.turns import Pick


class Lab:
    def __init__(self, python: Path, folder: Path) -> None:
        port = free_port()
        command = [str(python), "-m", "asreview", "lab", "--host", HOST, "--port", str(port)]
        command += ["--port-retries", "0", "--no-browser", "--skip-update-check"]
        settings = {
            "ASREVIEW_PATH": str(folder / "data"),
            # On its fixed default port, it would hand the training to any other running LAB.
            "ASREVIEW_LAB_TASK_MANAGER_ENDPOINT": f"{HOST}:{free_port()}",
        }
        self.client = http_client(port)
        self.service = Service(command, settings, folder)

    def wait_until_up(self) -> None:
        self.service.wait_for(self.client, "/api/projects")
        self.service.wait_until_quiet()

    def close(self) -> None:
        self.client.close()
        self.service.stop()


class Review:
    """Making one uploads the file, gives the two starting labels and starts the training."""

    def __init__(self, lab: Lab, dataset: Dataset) -> None:
        self.labelled: set[int] = set()
        self._client, self._dataset = lab.client, dataset
        with dataset.file.open("rb") as file:
            made = self._client.post(
                "/api/projects/create", data={"mode": "oracle"}, files={"file": file}
            )
        self._path = f"/api/projects/{made.json()['id']}"
        for row in dataset.starting_rows:
            self._label(row)
        self._client.put(f"{self._path}/review", data={"status": "review", "trigger_model": "1"})

    def has_model_pick(self) -> bool:
        record = self._record()
        return record is not None and record["state"]["training_set"] >= len(self.labelled)

    def pick(self) -> Pick:
        record = self._record()
        # The answers go by row, so its ids must be the rows' numbers.
        if record["dataset_row"] != record["record_id"]:
            raise RuntimeError("ASReview has numbered the rows in another order.")
        return Pick(record["record_id"], int(record["state"]["training_set"]))

    def answer(self, row: int) -> None:
        self._label(row, retrain_model="1")  # which its search for starting labels leaves out

    def _record(self) -> Any:
        record = self._client.get(f"{self._path}/get_record").json()["result"]
        if record and record.get("error"):
            raise RuntimeError(f"ASReview could not train: {record['error']}")
        return record

    def _label(self, row: int, **more: str) -> None:
        form = {"record_id": str(row), "label": self._dataset.answers[row], **more}
        self._client.post(f"{self._path}/record/{row}", data=form)
        self.labelled.add(row)
