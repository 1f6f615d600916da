"""Imports through the API."""

from tests.support.corpus import write_texts
from tests.support.processes import eventually


def send(api, folder, texts):
    with write_texts(folder / "upload.csv", texts).open("rb") as file:
        return api.post("/uploads", files={"file": file})


def begin(api, import_id, project):
    choices = {"project": project, "columns": {"text": ["text"], "id": "id"}}
    api.post(f"/uploads/{import_id}/import", json=choices).raise_for_status()


def outcome(api, import_id):
    def ended():
        upload = api.get(f"/uploads/{import_id}").raise_for_status().json()
        return upload["state"] in ("done", "failed") and upload

    return eventually(ended)
