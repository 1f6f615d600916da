import html
import re

from halver.importing import run
from halver.projects import readiness
from tests.support.corpus import stories

HOSTILE = '<script>alert(1)</script>"><img src=x onerror=alert(2)> {{ 7 * 7 }}'


def upload(client, content, name="news.csv"):
    return client.post("/uploads", files={"file": (name, content)})


def test_an_upload_is_previewed_with_its_guesses_and_imported_once(study, web):
    client = web.browser()
    url = upload(client, b"ID;Title;Abstract;Year\n7;On oil;It burns well.;1987\n").headers[
        "location"
    ]
    preview = client.get(url).text
    assert re.findall(r'name="text" value="(\w+)" checked', preview) == ["Title", "Abstract"]
    assert re.findall(r'value="(\w+)" selected', preview) == ["ID", "csv", "semicolon", "1"]
    for _ in range(2):
        form = {"name": "news", "prompt": "Oil?", "text": ["Abstract", "Title"], "id_column": "ID"}
        assert client.post(url, data=form).status_code == 303
    assert readiness.NO_WORKER in html.unescape(client.get(url).text)
    run.run(study.workspace, url.split("/")[-1])
    assert (study.question.prompt, study.task().document.text) == (
        "Oil?",
        "On oil\n\nIt burns well.",
    )
    assert "Added 1 document," in client.get(url, follow_redirects=True).text


def test_an_unreadable_file_names_the_line_and_can_be_read_in_another_way(settings, web):
    content, client = b'id,text\n1,Fine\n2,"Never closed\n3,Also fine\n', web.browser()
    assert web.api().post("/uploads", files={"file": ("a.csv", content)}).status_code == 422
    assert not list((settings.data_dir / "uploads").iterdir())

    preview = upload(client, content).headers["location"]
    for reply in client.get(preview), client.post(preview, data={"name": "Notes"}):
        assert re.search(r"line 3", reply.text, re.IGNORECASE) and "quot" in reply.text
    assert "4 rows" in client.post(f"{preview}/preview", data={"try_format": "text"}).text
    assert client.post(preview, data={"name": "Notes", "text": "text"}).status_code == 303


def test_users_text_stays_text_on_every_page(study, web):
    study.add_rows([("id", "text"), ("<b>1", HOSTILE), ("<b>2", HOSTILE * 20)])
    client, here = web.browser(), f"/questions/{study.question.id}"
    client.post(f"{here}/settings", data={"prompt": HOSTILE, "strategy": "simple"})
    study.answer(0, "1")
    preview = upload(client, b"<b>text\n<b>some words\n", "<b>.csv").headers["location"]
    for path in [
        "/",
        here,
        preview,
        *(
            f"{here}/{page}"
            for page in (
                "label",
                "documents",
                "settings",
                "documents/0",
                "documents?q=<script>alert",
            )
        ),
    ]:
        page = client.get(path).raise_for_status().text
        assert "&lt;" in page, path
        assert not re.search(r"<script>|<img src=x|<b>", page), path


def test_the_lead_switches_the_strategy(study, web):
    url = f"/questions/{study.add_texts(stories(2)).question.id}/settings"
    assert study.question.strategy != "maxmin"
    web.browser().post(url, data={"prompt": "", "strategy": "maxmin"})
    assert study.question.strategy == "maxmin"


def test_an_answer_from_the_search_renews_the_pick(study, web):
    held = study.add_texts(stories(9)).next()
    form = {"position": (held + 1) % 9, "seen": 0, "answer": "1"}
    web.browser().post(f"/questions/{study.question.id}/answers", data=form).raise_for_status()
    assert study.task().labels_used == 1
