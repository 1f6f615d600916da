import re

import pytest

from halver.importing import run
from halver.importing.updating import text_change
from halver.results import question_status
from halver.results.audits import findings, starting
from halver.store import search_index
from tests.support.corpus import stories
from tests.support.reviews import label
from tests.support.tables import add_tables
from tests.support.web import words
from tests.web.test_data_pages import finish, upload

NEWS = "/projects/news"
MAIL = [
    ("id", "greeting", "message", "sent"),
    ("a", "Hello", "Oil is dear", "03/04/2024"),
    ("b", "Hello", "Rain fell", "01/02/2024"),
    ("c", "Prices", "Oil is dear", "05/06/2024"),
]


def ids(api, **query):
    found = api.get(f"{NEWS}/documents", params=query).raise_for_status().json()
    return [document["id"] for document in found["documents"]]


def test_a_wrong_file_is_removed_and_comes_back_when_it_is_uploaded_again(study, web):
    add_tables(study, MAIL)
    api, client, to = web.api(), web.browser(), f"/projects/{study.project.id}"
    content, form = b"id,text\nx,Milk and eggs\ny,Bread\n", {"text": "text", "id_column": "id"}
    client.post(url := upload(client, content, to=to), data=form)
    finish(study, url)
    study.answer(3, True)
    assert "has this file already" in words(client.get(upload(client, content, to=to)))
    assert "has every text" in words(client.get(upload(client, b"text\nBread\n", to=to)))
    assert "would add" not in words(client.get(upload(client, b"text\nBread\nJam\n", to=to)))

    assert api.post(f"{NEWS}/remove", json={"files": [2], "ids": ["b"]}).json() == {"rows": 3}
    assert (ids(api), ids(api, q="milk"), ids(api, where="id=x")) == (["a", "c"], [], [])
    assert api.get(f"{NEWS}/removed").json() == {"total": 3, "ids": ["b", "x", "y"]}
    for wrong in ({}, {"ids": ["z"]}, {"files": [3]}, {"files": [1]}):
        assert api.post(f"{NEWS}/remove", json=wrong).status_code in (404, 422)
    assert "text" not in study.export()[0]
    predicted = api.get(f"{NEWS}/questions/label/predictions").text
    assert ('"a"' in predicted, '"x"' in predicted) == (True, False)
    assert "2 documents" in words(client.get("/"))
    assert api.post(f"{NEWS}/restore", json={"ids": ["a", "b"]}).json() == {"rows": 1}

    url = upload(client, content, to=to)
    assert "was removed" in words(client.get(url))
    client.post(url, data=form)
    assert "is back with its answers" in finish(study, url).messages[0]
    assert (ids(api), study.labels()) == ([*"abcxy"], ["", "", "", "1", ""])


def test_new_text_columns_reach_search_and_copies_even_after_a_crash(study, web, monkeypatch):
    study.add_rows(MAIL, text=["greeting"])
    study.answer(0, True)
    api, version = web.api(), study.project.corpus_version
    assert study.labels() == ["1", "1", ""]
    for wrong in ({"columns": []}, {"columns": ["nothing"]}):
        assert api.put(f"{NEWS}/text-columns", json=wrong).status_code == 422
    begun = api.put(f"{NEWS}/text-columns", json={"columns": ["Message"]}).json()
    assert api.put(f"{NEWS}/text-columns", json={"columns": ["id"]}).status_code == 409

    calls, add = iter([True, False]), search_index.add
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("halver.importing.storing.BATCH_ROWS", 1)

        def dies_the_second_time(*arguments):
            if not next(calls):
                raise KeyboardInterrupt
            add(*arguments)

        patch.setattr(search_index, "add", dies_the_second_time)
        run.run(study.workspace, begun["id"])
    assert (ids(api, q="hello"), study.project.corpus_version) == (["b"], version)

    assert run.run(study.workspace, begun["id"]).state == "done"
    assert (ids(api, q="hello"), ids(api, q="rain"), ids(api)) == ([], ["b"], [*"abc"])
    assert (study.labels(), study.next()) == (["1", "", "1"], 1)
    assert study.project.corpus_version != version
    assert api.get(f"{NEWS}/sources").json()[0]["text_columns"] == ["message"]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "remove", {"ids": ["1"]}),
        ("PUT", "text-columns", {"columns": ["text", "other"]}),
        ("DELETE", "questions/label", None),
    ],
)
def test_an_audit_stands_in_the_way_only_until_its_last_answer(study, web, method, path, body):
    rows = [(n, text, f"Item {n}") for n, text in enumerate(stories(40))]
    study.add_rows([("id", "text", "other"), *rows], text=["text"])
    api = web.api()
    api.post(f"{NEWS}/questions", json={"key": "other"}).raise_for_status()
    label(study, 10)
    audit = starting.start(study.workspace, study.question, study.lead, 30)
    label(study, audit.size - 1)
    assert api.request(method, f"{NEWS}/{path}", json=body).status_code == 409
    label(study, 1)
    api.request(method, f"{NEWS}/{path}", json=body).raise_for_status()


@pytest.mark.backend("sqlite")
def test_an_audit_outlasts_new_texts_as_one_of_an_earlier_model(study):
    rows = [(n, text, f"Item {n}") for n, text in enumerate(stories(40))]
    study.add_rows([("id", "text", "other"), *rows], text=["text"])
    label(study, 10)
    audit = starting.start(study.workspace, study.question, study.lead, 30)
    findings.finish(study.workspace, study.question, audit.number)
    before = question_status.of(study.workspace, study.question).audited
    change = text_change.begin(study.workspace, study.project.id, None, ["text", "other"])
    run.run(study.workspace, change.id)
    after = question_status.of(study.workspace, study.question).audited
    assert (before.is_of_earlier_model, after.is_of_earlier_model) == (False, True)
    assert after.findings == before.findings


@pytest.mark.backend("sqlite")
def test_changed_cells_reach_filters_and_keep_the_features(study, web):
    study.add_rows(MAIL, text=["message"])
    api, folder = web.api(), study.workspace.features.files(study.project).folder
    api.put(f"{NEWS}/questions/label/filter", json={"where": ["greeting=Prices"]})
    assert study.workspace.selection.model(study.question).covered.tolist() == [False, False, True]
    study.add_rows([("halver_id", "greeting", "message"), ("b", "Prices", "Rain fell")])
    assert study.workspace.selection.model(study.question).covered.tolist() == [False, True, True]
    assert study.workspace.features.files(study.project).folder == folder
    study.add_rows([("halver_id", "message"), ("a", "Oil is dear"), ("b", "Rain fell today")])
    assert study.workspace.features.files(study.project).folder != folder


@pytest.mark.backend("sqlite")
def test_a_file_without_an_evident_text_gets_a_preview_to_choose_it_in(study, web):
    client = web.browser()
    url = upload(client, b"id,notes\n17,\n45,\n")
    assert "No text chosen" in words(client.get(url))
    client.post(url, data={"name": "news", "text": "id"})
    assert finish(study, url).state == "done"


def test_a_failed_upload_is_mended_without_sending_it_again(study, web):
    client = web.browser()
    url = upload(client, b"text,notes\nOil is dear,\n", b"text\nMilk\n", b"text\nRain fell\n")
    form = {"name": "news", "prompt": "Oil?", "text": "notes", "text-1": "text", "text-2": "text"}
    client.post(url, data=form | {"purpose": "classes", "classes": "Oil\nRain\nOther"})
    assert finish(study, url).state == "failed"
    assert "Change the choices" in words(client.get(url))
    for _ in range(2):
        client.post(f"{url}/again")
    page = client.get(url).text
    assert all(kept in page for kept in ("No row has any text", 'value="Oil?"', "Oil\nRain\nOther"))
    client.post(url, data=form | {"text": "text", "left_out-1": "on", "purpose": "review"})
    assert finish(study, url).state == "done"
    assert [row["text"] for row in study.export()] == ["Oil is dear", "Rain fell"]
    assert (study.question.goal, study.question.class_names) == ("find-all", ["Include", "Exclude"])


@pytest.mark.backend("sqlite")
def test_the_api_asks_about_dates_and_starts_a_failed_import_again(study, web):
    api, content = (
        web.api(),
        "\n".join(f"{','.join(row)}," for row in MAIL).replace(",\n", ",x\n", 1),
    )
    sent = api.post("/uploads", files={"file": ("mail.csv", content)}).json()
    assert sent["files"][0]["open_dates"] == {"sent": "03/04/2024"}
    for text, state in [("x", "failed"), ("message", "done")]:
        columns = {"text": [text], "date_order": "month-first"}
        api.post(f"/uploads/{sent['id']}/import", json={"project": "news", "columns": columns})
        assert run.run(study.workspace, sent["id"]).state == state
    assert ids(api, where="sent>=2024-04") == ["c"]
    api.put(f"{NEWS}/dates", json={"column": "sent", "order": "day-first"})
    assert ids(api, where="sent>=2024-04") == ["a", "c"]
    assert [each["order"] for each in api.get(f"{NEWS}/dates").json()] == ["day-first"]


@pytest.mark.backend("sqlite")
def test_data_opens_while_a_limit_waits_for_the_order_of_dates(study, web):
    add_tables(study, [("text", "sent"), ("First", "2024-05-01")])
    study.configure(answers_needed=2)
    web.api().put(f"{NEWS}/questions/label/filter", json={"where": ["sent>=2024-04"]})
    add_tables(study, MAIL)
    client, here = web.browser(), f"/questions/{study.question.id}"
    assert "news" in words(client.get("/"))
    assert "could be day-first or month-first" in words(client.get(f"{here}/data"))
    assert re.findall(r'name="file" value="(\d)"', client.get(f"{here}/dates").text) == ["2"]
    client.post(f"{here}/dates", data={"column": "sent", "order": "day-first", "file": 2})
    assert "asked of 3 of 4 rows" in words(client.get(f"{here}/data"))
