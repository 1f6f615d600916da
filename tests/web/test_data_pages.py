import re

import pytest

from halver.documents import copies
from halver.importing import file_preview, run
from halver.projects import questions
from halver.store.projects import Project, Role
from tests.support.tables import HEADER, PUBMED, SCOPUS, add_tables

pytestmark = pytest.mark.backend("sqlite")

LABELLED = b"text,mine\nOil is dear,ham\nWheat is cheap,spam\nRain fell,ham\n"


def upload(client, *contents, to=""):
    files = [("file", (f"{n}.csv", content)) for n, content in enumerate(contents)]
    return client.post(f"{to}/uploads", files=files).headers["location"]


def finish(study, url):
    return run.run(study.workspace, url.split("/")[-1])


def test_a_changed_guess_redraws_the_preview_and_holds_for_the_import(study, web):
    client = web.browser()
    url = upload(client, b"text\nOil is dear\n", b"text\nWheat is cheap\n")
    form = {"name": "news", "text": "text", "text-1": "text", "header_line-1": "0"}
    page = client.post(f"{url}/preview", data=form).text
    assert re.findall(r'name="(text[-\d]*)" value="(\w+)" checked', page) == [
        ("text", "text"),
        ("text-1", "column_1"),
    ]
    assert client.post(url, data=form | {"text-1": "column_1"}).status_code == 303
    finish(study, url)
    assert [row["column_1"] for row in study.export()] == [None, "text", "Wheat is cheap"]


def test_a_file_is_opened_once_for_its_preview(web, settings):
    client = web.browser()
    url = upload(client, LABELLED)
    [file] = settings.data_dir.glob("uploads/*/file-0")
    file.unlink()
    assert client.get(url).status_code == 200
    assert client.post(url, data={"name": "news", "text": "text"}).status_code == 303


@pytest.mark.backend("sqlite")
def test_a_file_is_previewed_outside_the_server(web, monkeypatch):
    monkeypatch.delattr(file_preview, "open_table")
    client = web.browser()
    form = {"text": "text", "label_column": "mine"}
    assert "spam" in client.post(f"{upload(client, LABELLED)}/preview", data=form).text


@pytest.mark.backend("sqlite")
def test_a_fault_in_a_file_reaches_the_user(web):
    file = "a.csv", 'id,text\n1,fine\n2,"never closed\n3,fine\n'
    assert "Line 3" in web.api().post("/uploads", files={"file": file}).json()["detail"]


def test_added_labels_need_a_meaning_each(study, web):
    client = web.browser()
    url = upload(client, LABELLED, to=f"/projects/{study.add_texts(['first']).project.id}")
    form = {"text": "text", "label_column": "mine"}
    ham, spam = re.findall(r'name="(meaning-\w+)"', client.post(f"{url}/preview", data=form).text)
    assert "Say what the label “spam”" in client.post(url, data=form | {ham: "1"}).text
    client.post(url, data=form | {ham: "1", spam: "none"})
    finish(study, url)
    assert study.labels() == ["", "1", "", "1"]


@pytest.mark.parametrize(("yes", "labels"), [("spam", "010"), ("ham", "101")])
def test_the_preview_shows_the_yes_and_lets_the_user_choose(study, web, yes, labels):
    client = web.browser()
    url = upload(client, LABELLED)
    form = {"name": "news", "text": "text", "label_column": "mine", "labels_are": "classes"}
    page = client.post(f"{url}/preview", data=form).text.partition("Which is the yes?")[2]
    offered = {name: key for key, name in re.findall(r'<option value="(.+?)">(\w+)', page)}
    assert list(offered) == ["spam", "ham"]
    client.post(url, data=form | {"yes_value": offered[yes]})
    assert f'The yes, which exports write as 1: "{yes}".' in finish(study, url).messages
    assert study.labels() == list(labels)


@pytest.mark.parametrize(
    ("change", "text"), [({"encoding": "cp1252"}, "RÃ©ponse"), ({"separator": "comma"}, "Réponse")]
)
def test_reading_a_file_again_keeps_the_chosen_columns(web, change, text):
    client, content = web.browser(), "id,text,Réponse,ref,mine\n1,Hello,Très bon,a,yes\n".encode()
    form = {"text": "Réponse", "id_column": "ref", "label_column": "mine"}
    url = upload(client, content)
    if "separator" in change:
        client.post(f"{url}/preview", data={"separator": "semicolon"})
    page = client.post(f"{url}/preview", data=form | change).text
    assert re.findall(r'name="text" value="([^"]+)" checked', page) == [text]
    assert {"ref", "mine"} <= set(re.findall(r'value="(\w+)" selected', page))


def test_another_encoding_keeps_the_chosen_header(web):
    client = web.browser()
    url = upload(client, "text\nTrès bon\n".encode())
    client.post(f"{url}/preview", data={"header_line": "0"})
    form = {"text": "column_1", "header_line": "0", "encoding": "cp1252"}
    assert 'value="column_1" checked' in client.post(f"{url}/preview", data=form).text


@pytest.mark.parametrize(("id_column", "default"), [("halver_id", "update"), ("id", "add")])
def test_the_preview_offers_to_update_rows(study, web, id_column, default):
    client, project = web.browser(), study.add_texts(["Oil is dear"]).project
    with study.database.write() as session:
        questions.create(session, session.get(Project, project.id), "urgent")
    content = f"text,{id_column},urgent\nOil is dear,0,1\n".encode()
    url = upload(client, content, to=f"/projects/{project.id}")
    assert re.findall(r'name="known_ids" value="(\w+)" checked', client.get(url).text) == [default]
    form = {"text": "text", "id_column": id_column, "label_column": "urgent", "question": "label"}
    client.post(url, data=form | {"known_ids": "update"})
    finish(study, url)
    key = "urgent" if id_column == "halver_id" else "label"
    assert [row[key] for row in study.export()] == ["1"]


def test_annotators_filter_only_by_the_columns_that_they_see(study, web):
    add_tables(study, PUBMED)
    copies.show_columns(study.workspace, study.project.id, ["year"])
    ann = study.add_user("Ann", Role.ANNOTATOR)
    client, url = web.browser(ann), f"/questions/{study.question.id}/documents"
    page = client.get(url, params={"where": "year=2021"}).text
    assert ("Rain is good" in page, "Sugar" in page, ">doi<" in page) == (True, False, False)
    hidden = {"where": "doi~oil"}
    assert client.get(url, params=hidden).status_code == 422
    assert "Sugar" in web.browser().get(url, params=hidden).text
    assert web.api(ann).get("/projects/news/documents?where=doi~oil").status_code == 422


def test_users_text_stays_text_on_the_data_pages(study, web):
    header = (*HEADER, "<b>column")
    add_tables(
        study, [header, *((*r[:2], "<b>" + r[0], *r[3:], "<b>") for r in SCOPUS[1:] + PUBMED[1:])]
    )
    client, here = web.browser(), f"/questions/{study.question.id}"
    client.post(f"{here}/columns", data={"shown": "<b>column"})
    client.post(f"{here}/filter", data={"column": "<b>column", "test": "!=", "value": '"><b>'})
    assert study.question.row_filter
    for path in ("data?saved=columns", "merges", "documents"):
        page = client.get(f"{here}/{path}").raise_for_status().text
        assert ("&lt;b&gt;" in page, "<b>" in page) == (True, False), path


def test_only_its_leads_bring_a_project_back_or_purge_it(study, web):
    url = f"/projects/{study.add_texts(['first']).project.id}"
    ann, lead = web.browser(study.add_user("Ann", Role.ANNOTATOR)), web.browser()
    assert ann.post(f"{url}/delete").status_code == 403
    assert lead.post(f"{url}/purge", data={"name": "news"}).status_code == 409
    lead.post(f"{url}/delete")
    assert ("news" in ann.get("/").text, "Bring it back" in lead.get("/").text) == (False, True)
    for action in ("undelete", "purge"):
        assert ann.post(f"{url}/{action}", data={"name": "news"}).status_code == 404
    assert lead.post(f"{url}/purge", data={"name": "other"}).status_code == 422
    assert lead.post(f"{url}/purge", data={"name": "news"}).status_code == 303
    assert lead.post(f"{url}/undelete").status_code == 404
