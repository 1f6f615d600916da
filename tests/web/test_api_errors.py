"""Whatever a program sends, an error is `{"detail": "A sentence."}` and never a 500."""

# ruff: noqa: F811
import json
from urllib.parse import quote

import pytest

from tests.support.audits import trained  # noqa: F401
from tests.support.corpus import stories

PREDICT = "/projects/news/questions/label/predict"
ODD_TEXTS = ["\ud83d", "a\0b", "\ud83d=1", "text!=\ud83d\0"]


def detail(reply):
    return reply.status_code, reply.json()["detail"]


def variants(schema, components, text):
    """Bodies that fit the schema, each with the text in one more of its places."""
    schema = components.get(schema.get("$ref", "").rpartition("/")[2], schema)
    for choice in schema.get("anyOf", []):
        yield from variants(choice, components, text)
    if schema.get("type") == "string":
        yield text
    if "items" in schema:
        for item in variants(schema["items"], components, text):
            yield from ([item], [item, "text"])
    if schema.get("additionalProperties"):
        yield from ({text: "Yes"}, {"1": text}, {"encoding": text}, {"sheet": text})
    usual = {"label": "1", "key": "new", "shown": [], "project": "other"}
    fields = schema.get("properties", {})
    base = {name: value for name, value in usual.items() if name in fields}
    for name, field in fields.items():
        yield from (base | {name: value} for value in variants(field, components, text))


def odd_requests(api, reference, text):
    escaped = quote(text, errors="surrogatepass")
    for path, calls in reference["paths"].items():
        for method, call in calls.items() if path.startswith("/api/v1") else ():
            usual = {"project": "news", "question": "label", "id": "1", "number": "0"}
            usual["batch"] = "1"
            url = path.removeprefix("/api/v1")
            body = call.get("requestBody", {}).get("content", {}).get("application/json", {})
            bodies = list(
                variants(body.get("schema", {}), reference["components"]["schemas"], text)
            )

            def filled(url=url, usual=usual, **changed):
                if "{import_id}" in url:  # a new one, since an import starts only once
                    sent = api.post(
                        "/uploads", files={"file": ("a.csv", "text,label\nSome oil.,1")}
                    )
                    usual = usual | {"import_id": sent.json()["id"]}
                return url.format(**usual | changed)

            for sent in bodies:
                yield method, filled(), sent
            for parameter in call.get("parameters", []):
                name = parameter["name"]
                odd = (
                    filled(**{name: escaped})
                    if parameter["in"] == "path"
                    else f"{filled()}?{name}={escaped}"
                )
                yield method, odd, next(iter(bodies), None)


def test_no_text_input_gives_an_unexplained_error(trained, web):
    api, statuses, faults = web.api(), set(), []
    api.headers["Content-Type"] = "application/json"
    for text in ODD_TEXTS:
        for method, url, body in odd_requests(web.api(), web.app.openapi(), text):
            reply = api.request(method, url, content=json.dumps(body))
            statuses.add(reply.status_code)
            if reply.is_server_error:
                faults.append((method, url, body))
                api = web.api()  # the server closes that connection
                api.headers["Content-Type"] = "application/json"
            elif reply.is_error:
                assert isinstance(reply.json()["detail"], str)
    assert faults == []
    assert {200, 404, 422} <= statuses
    for path in ("export?all=true", "questions", "columns", "archive"):  # nothing odd was stored
        api.get(f"/projects/news/{path}").raise_for_status()


@pytest.mark.backend("sqlite")
def test_predict_takes_a_thousand_articles(trained, web):
    api, texts = web.api(), [f"{story} " * 25 for story in stories(1000)]
    assert len(json.dumps(texts)) > 1 << 20
    found = api.post(PREDICT, json={"texts": texts}).raise_for_status().json()["predictions"]
    assert [each["label"] for each in found[:4]] == ["1", "0", "0", "0"]
    assert len(found) == 1000
    assert "'texts'" in api.post(PREDICT, json={"texts": ["oil"] * 1001}).json()["detail"]
    assert detail(api.post(PREDICT, content=b"{")) == (422, "The request is not valid JSON.")
    assert web.stranger("/api/v1").post(PREDICT, content=b"{").status_code == 401


@pytest.mark.backend("sqlite")
def test_refusals_before_any_route_are_json_too(trained, web):
    large, question = b" " * (2 << 20), "/projects/news/questions/label"
    for content in (large, iter([large])):  # with and without a Content-Length
        reply = web.api().patch(question, content=content)
        assert detail(reply) == (413, "A request here can be at most 1 MB.")
        assert "content-security-policy" in reply.headers
    too_many = web.api().post(PREDICT, content=b" " * (65 << 20))
    assert detail(too_many) == (413, "A request here can be at most 64 MB.")
    api = web.api()
    assert detail(api.get(question, headers={"Host": "other.example"}))[0] == 400
    assert detail(api.post(PREDICT, headers={"Origin": "https://other.example"}))[0] == 403
    assert [detail(api.get(path))[0] for path in ("/nothing", PREDICT)] == [404, 405]
