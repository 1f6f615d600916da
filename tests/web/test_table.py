import csv
import html
import io
import re
import threading

import pytest

from halver.archives import archive, unarchive
from halver.results.audits import sample, starting
from halver.selection.question_model import QuestionModel
from halver.store.answers import Kind
from halver.store.projects import Role
from tests.support.audits import answer_sample, start
from tests.support.corpus import is_oil, stories

SIZE = 120
API = "/projects/news"


@pytest.fixture
def news(study):
    rows = [(n, text, "ab"[n % 2], n * 7 % 50, "x") for n, text in enumerate(stories(SIZE))]
    study.add_rows([("id", "text", "source", "size", "label"), *rows], text=["text"])
    for position in range(8):
        study.answer(position, is_oil(position))
    return study


def ids(api, **params):
    reply = api.get(f"{API}/documents", params={"limit": 1000, **params}).raise_for_status()
    return [int(each["id"]) for each in reply.json()["documents"]]


def listed(client, study, **params):
    page = client.get(f"/questions/{study.question.id}/documents", params=params)
    return [int(n) for n in re.findall(r'id="row-(\d+)"', page.raise_for_status().text)]


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.raise_for_status().content.decode("utf-8-sig"))))


def test_a_lead_filters_and_sorts_by_the_columns_of_the_export(news, web):
    news.answer(9, Kind.UNSURE, note="Ask Bo")
    news.answer(10, Kind.SKIP)
    news.answer(1, False, news.add_user("Bo", Role.ANNOTATOR))
    api, client, exported = web.api(), web.browser(), news.export()
    scores = [row["label_score"] for row in exported]
    oil = [n for n, row in enumerate(exported) if row["label_predicted"] == "1"]
    assert 20 < len(oil) < 40
    for where, expected in [
        (["label=Yes"], [0, 4]),
        (["label!=", "source=b"], [1, 3, 5, 7]),
        (["label_predicted=1"], oil),
        (["label_final=1"], oil),
        (["label_score>=0.1"], [n for n in range(SIZE) if scores[n] >= 0.1]),
        ([f"label_score={scores[50]}"], [50]),
        (["label_note~bo"], [9]),
        (["label_people=Bo"], [1]),
        (["label_state=disputed"], [9]),
        (["label_disagrees=0"], list(range(8))),
        (["label_original=x", "halver_id=3"], [3]),
    ]:
        assert ids(api, where=where) == expected, where
        assert listed(client, news, where=where) == expected[:50], where
        reply = api.get(f"{API}/export", params={"where": where, "all": 1})
        assert [int(row["id"]) for row in rows_of(reply)] == expected, where
    refusal = api.get(f"{API}/documents?where=label=x")
    assert (refusal.status_code, "label_original" in refusal.text) == (422, True)

    assert ids(api, sort="-label_score") == sorted(range(SIZE), key=lambda n: -scores[n])
    by_size = sorted(range(SIZE), key=lambda n: n * 7 % 50)
    assert ids(api, sort="size", offset=5, limit=7) == by_size[5:12]
    assert listed(client, news, sort="size", start=50) == by_size[50:100]
    assert ids(api, sort="-label", limit=4) == [0, 4, 1, 2]
    mine = listed(client, news, where="label_mine!=", sort="-label_recent")
    assert mine == [10, 9, *range(7, -1, -1)]
    assert listed(client, news, where="label_mine=skip") == [10]
    assert listed(client, news, ids=["7", "3", "none"]) == [3, 7]

    like, about = ids(api, like="4"), ids(api, about="pipelines and barrels")
    assert 4 not in like and all(map(is_oil, like[:10] + about[:10]))
    assert ids(api, about="zzzz") == []
    shown = {"q": "opec OR petrol", "where": "label="}
    export = client.get(f"/questions/{news.question.id}/table-export", params=shown)
    assert [int(row["id"]) for row in rows_of(export)] == sorted(ids(api, **shown))

    api.patch(f"{API}/questions/label/targets", json={"threshold": 3}).raise_for_status()
    assert ids(api, where="label_disagrees=1") == ids(api, where="label_final=1") == [0, 4]


@pytest.mark.backend("sqlite")
def test_the_model_disagrees_with_labels_that_it_has_learnt(news, web):
    for position in range(8, 60):
        news.answer(position, is_oil(position) != (position == 20))
    api, client = web.api(), web.browser()
    assert ids(api, where="label_disagrees=1") == ids(api, where="label_instead=Yes") == [20]
    page = client.get(f"/questions/{news.question.id}/documents?where=label_disagrees=1").text
    assert re.findall(r'class="chip (\w+)', page[page.index("<tbody") :])[:2] == ["no", "yes"]

    start(news, 60)
    news.answer(100, False)
    counts = client.get(f"/questions/{news.question.id}/class-counts").text
    assert "label_predicted" not in counts  # every unlabelled row is in the sample
    assert ids(api, where="label_disagrees=1") == [20]
    answer_sample(news, lambda n: is_oil(n) and n < 80)
    assert ids(api, where=["label_instead=Yes", "id>=60"]) == list(range(80, SIZE, 4))


@pytest.mark.backend("sqlite")
def test_the_overview_and_the_table_count_duplicates_alike(study, web):
    study.add_texts([*stories(40), stories(40)[0], stories(40)[20]])
    for position in range(8):
        study.answer(position, is_oil(position))
    client, here = web.browser(), f"/questions/{study.question.id}"
    links = re.findall(r'href="([^"]+)">(\d+)<', client.get(f"{here}/class-counts").text)
    assert sum(int(count) for _, count in links) == 40
    pages = [client.get(html.unescape(url)).text for url, _ in links]
    assert [re.search(r"<strong>(\d+) doc", page)[1] for page in pages] == [n for _, n in links]
    assert sum("and 1 duplicate" in page for page in pages) == 2


def test_annotators_learn_nothing_of_verdicts_or_other_peoples_answers(news, web):
    anna = news.add_user("Anna", Role.ANNOTATOR)
    news.answer(0, True, note="secret")
    news.answer(20, False, anna, note="mine")
    web.api().post(f"{API}/questions/label/batches", json={"ids": ["30"], "label": "1"})
    api, client, here = web.api(anna), web.browser(anna), f"/questions/{news.question.id}"
    endings = "", "_predicted", "_score", "_final", "_disagrees", "_reason", "_people", "_state"
    for name in [
        *(f"label{ending}" for ending in endings),
        "label_batch",
        "label_instead",
        "source",
    ]:
        for params in ({"where": f"{name}!="}, {"sort": name}):
            assert api.get(f"{API}/documents", params=params).status_code == 422, params
            assert client.get(f"{here}/documents", params=params).status_code == 422, params
    assert ids(api, where="label_note!=") == ids(api, where="label_mine!=") == [20]
    assert ids(api, q="secret") == []
    assert client.get(f"{here}/documents?audit=1").status_code == 403
    page = client.get(f"{here}/documents?show=label&show=label_score&show=source").text
    table = page[page.index("<tbody") :]
    assert (table.count('class="chip'), table.count(">Note<"), "beside" in table) == (1, 1, False)
    for position in (0, 30):
        opened = client.get(f"{here}/documents/{position}").text
        assert not re.search('secret|Lead|batch|class="chip|source', opened)


def test_an_open_audit_is_blind_and_a_finished_one_lists_its_cells(news, web):
    verdicts = [row["label_predicted"] for row in news.export()]
    audit = starting.start(news.workspace, news.question, news.lead, 50)
    with news.database.read() as session:
        drawn = sorted(draw.position for draw in sample.draws(session, audit))
    api, client, here = web.api(), web.browser(), f"/questions/{news.question.id}"
    for column in ("label_predicted", "label_score", "label_final"):
        assert ids(api, where=f"{column}=") == drawn
        assert ids(api, sort=f"-{column}")[-50:] == ids(api, sort=column)[-50:] == drawn
    export = rows_of(client.get(f"{here}/table-export"))
    for column in ("label_predicted", "label_score", "label_final"):
        assert [n for n, row in enumerate(export) if not row[column]] == drawn
    assert client.get(f"{here}/documents?audit=1&verdict=1").status_code == 422
    limit = {"where": ["label_predicted=1"]}
    assert api.put(f"{API}/questions/label/filter", json=limit).status_code == 409

    for position in drawn:
        news.answer(position, position < 60)
    cell = [n for n in drawn if n < 60 and verdicts[n] == "0"]
    assert listed(client, news, audit=1, answer=1, verdict=0) == cell != []
    assert ids(api, where="label_predicted=") == []


def test_a_limit_on_verdicts_keeps_the_rows_that_met_it(news, web):
    api = web.api()
    oil = ids(api, where="label_predicted=1")
    api.post(f"{API}/questions", json={"key": "kind"}).raise_for_status()
    where = ["label_predicted=1", "label_original=x"]
    assert api.put(f"{API}/questions/kind/filter", json={"where": where}).json() == {
        "documents": len(oil)
    }
    for position in range(8):
        news.answer(position, not is_oil(position))
    assert not set(ids(api, where="label_predicted=1")) & set(oil[:2])
    assert int(api.post(f"{API}/questions/kind/next").json()["id"]) in oil
    packed = io.BytesIO(b"".join(archive.export(news.workspace, news.project).chunks))
    unarchive.unarchive(news.workspace, packed, news.lead, "copy")
    own_rows = api.get("/projects/copy/export?all=1&own_rows=1&question=kind")
    assert [int(row["id"]) for row in rows_of(own_rows)] == oil
    data = web.browser().get(f"/questions/{news.question.id + 1}/data").text
    assert re.findall(r'value="(label\w*)" selected', data) == ["label_predicted", "label_original"]


@pytest.mark.backend("sqlite")
def test_select_all_labels_every_match_unless_they_have_changed(study, web):
    study.add_texts([f"oil no{n}" if n % 5 else f"gas no{n}" for n in range(1500)])
    client, here = web.browser(), f"/questions/{study.question.id}"

    def form():
        page = client.get(f"{here}/documents?q=oil&where=label=").text
        address = html.unescape(re.search(r'id="table" hx-post="([^"]+)', page)[1])
        return address, {"value": "1", "all_of": re.search(r'"all_of" value="(\w+)', page)[1]}

    address, data = form()
    study.answer(1, False)
    assert client.post(address, data=data).status_code == 409
    address, data = form()
    assert client.post(address, data=data | {"classes": "old"}).status_code == 409
    assert "Labelled 1,199" in client.post(address, data=data, follow_redirects=True).text
    assert study.labels().count("1") == 1199


@pytest.mark.backend("sqlite")
def test_the_page_does_not_wait_for_a_slow_model(news, web, monkeypatch):
    client, url = web.browser(), f"/questions/{news.question.id}/documents"
    oil = listed(client, news, where="label_predicted=1")
    may_end, predict = threading.Event(), QuestionModel.predict
    monkeypatch.setattr(QuestionModel, "predict", lambda *a: may_end.wait(60) and predict(*a))
    for position in range(8):
        news.answer(position, not is_oil(position))
    assert listed(client, news, where="label_predicted=1") == oil
    assert "catching up" in client.get(url).text
    may_end.set()
    assert 0 not in ids(web.api(), where="label_predicted=1")
    assert "catching up" not in client.get(url).text


@pytest.mark.backend("sqlite")
def test_odd_addresses_get_a_page_or_a_clear_refusal(news, web):
    client, url = web.browser(), f"/questions/{news.question.id}/documents"
    for query, status in {
        "start=9999&sort=LABEL_people&show=none&show=halver_duplicate_of": 200,
        "where=label_score~0.1&where=label_score!=x&sort=-halver_id&q=%00&ids=%00": 200,
        "about=%00&batch=7&labelled=1&where=label_batch>=1&where=label_reason=": 200,
        "where=label_score>=2024-03&show=label_recent&show=label_final": 200,
        "where=gone=1": 422,
        "where=label": 422,
        "sort=-": 422,
        "like=%00": 422,
        "like=1&about=oil": 422,
        "audit=3": 422,
    }.items():
        reply = client.get(f"{url}?{query}")
        assert (reply.status_code, "Search the documents" in reply.text) == (status, True), query
