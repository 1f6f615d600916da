import json

from halver.importing import run
from halver.store.projects import Role
from tests.support.tables import PUBMED, SCOPUS, add_tables

NEWS = "/projects/news"


def test_files_are_previewed_corrected_and_imported(study, web):
    api = web.api()
    files = [
        ("file", ("a.csv", b"text;topic\nOil is dear;oil\nRain fell;weather\n")),
        ("file", ("b.csv", b"Wheat is cheap,grain\nCorn is dear,grain\n")),
    ]
    upload = api.post("/uploads", files=files).json()
    url = f"/uploads/{upload['id']}"
    assert {g["option"]: g["value"] for g in upload["files"][0]["guesses"]}[
        "separator"
    ] == "semicolon"
    options = {"format": "csv", "separator": "comma", "header_line": "0"}
    assert api.put(f"{url}/files/1", json=options).json()["columns"] == ["column_1", "column_2"]
    assert web.api(study.add_user("Other")).get(url).status_code == 404
    choices = {
        "columns": [{"label": "topic"}, {"label": "column_2"}],
        "labels": {"as_classes": True},
    }
    assert api.post(f"{url}/import", json=choices | {"project": "news"}).status_code == 202
    run.run(study.workspace, upload["id"])
    assert (api.get(url).json()["state"], study.labels()) == (
        "done",
        ["oil", "weather", "grain", "grain"],
    )

    files = {"file": ("c.csv", b"text\nSugar rose today\n")}
    assert (
        web.api(study.add_user("Ann", Role.ANNOTATOR))
        .post(f"{NEWS}/uploads", files=files)
        .status_code
        == 403
    )
    more = api.post(f"{NEWS}/uploads", files=files).json()["id"]
    api.post(f"/uploads/{more}/import", json={})
    run.run(study.workspace, more)
    assert [file["rows"] for file in api.get(f"{NEWS}/sources").json()] == [2, 2, 1]


def test_merges_columns_filters_and_exports(study, web):
    add_tables(study, SCOPUS, PUBMED)
    study.answer(0, "1")
    api = web.api()
    assert [m["later"]["id"] for m in api.get(f"{NEWS}/merges").json()] == ["p1", "p2", "p3"]
    api.post(f"{NEWS}/merges")
    asked = {"format": "jsonl", "positives": True, "people": True, "where": "id~p"}
    row = json.loads(api.get(f"{NEWS}/export", params=asked).text)
    assert (row["id"], row["label"], row["label_by_Lead"]) == ("p1", "1", "")
    one_each = api.get(f"{NEWS}/export", params={"format": "jsonl", "unique": True})
    assert one_each.json()["id"] == "p1"
    assert api.put(f"{NEWS}/merges/p1", json={"state": "apart"}).json() == {"lost_labels": 1}
    api.put(f"{NEWS}/columns", json={"shown": ["year"]})
    assert api.get(f"{NEWS}/columns").json()["shown"] == ["year"]
    limited = api.put(f"{NEWS}/questions/label/filter", json={"where": ["year>=2020"]})
    assert limited.json() == {"documents": 2}
    assert len(api.get(f"{NEWS}/export?format=jsonl&all=1&own_rows=1").text.splitlines()) == 2
    found = api.get(f"{NEWS}/documents", params={"q": "rain", "where": "year=2021"}).json()
    assert [document["id"] for document in found["documents"]] == ["p2"]
    assert json.loads(api.get(f"{NEWS}/answers?format=jsonl").text)["person"] == "Lead"


def test_a_project_is_archived_deleted_and_opened_again(study, web):
    study.add_texts(["first", "second"]).answer(1, "1")
    api = web.api()
    archive = api.get(f"{NEWS}/archive").content
    assert (api.delete(NEWS).status_code, api.get(NEWS).status_code) == (204, 404)
    assert (api.post(f"{NEWS}/undelete").status_code, api.get(NEWS).status_code) == (204, 200)
    assert (api.delete(NEWS).status_code, api.post(f"{NEWS}/purge").status_code) == (204, 204)
    opened = api.post("/archives", files={"file": ("news.zip", archive)})
    assert (opened.json(), study.labels()) == ({"project": "news", "documents": 2}, ["", "1"])


def test_rows_are_updated_by_their_own_ids(study, web):
    study.add_texts(["Oil is dear", "Rain fell"]).answer(1, "0")
    api, files = web.api(), {"file": ("a.csv", b"id,text,mine\n1,Rain fell,yes\n")}
    upload = api.post(f"{NEWS}/uploads", files=files).json()["id"]
    columns = {"label": "mine", "known_ids": "update"}
    api.post(f"/uploads/{upload}/import", json={"columns": columns}).raise_for_status()
    assert "Labels changed: 1." in run.run(study.workspace, upload).messages
    assert study.labels() == ["", "1"]
