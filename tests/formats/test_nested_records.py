import io
import json
from datetime import date, datetime

import numpy as np
import pytest
from arro3.core import Array, DataType, Field, Table, list_array, struct_array
from arro3.io import write_parquet

from halver.formats import limits
from halver.formats.columns.choice import choose_columns
from halver.formats.columns.text import shown_text
from halver.formats.table import cell_text


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.fixture
def shown(opened):
    def read(content, name="a.jsonl"):
        table = opened(content, name)
        return [shown_text(row.cells, choose_columns(table).text) for row in table.rows()]

    return read


def test_nested_objects_become_dotted_columns(values):
    counts = {f"word{n}": n for n in range(500)}
    content = lines(
        {"text": "a", "user": {"name": "Ann", "home": {"town": "Ely"}}, "counts": counts},
        {"text": "b", "user": None, "user.name": "Bo", "tags": [{"a": 1}]},
    )
    assert values(content, "a.jsonl") == [
        ["text", "user.name", "user.home.town", "counts", "user.name_2", "tags"],
        ["a", "Ann", "Ely", counts, None, None],
        ["b", None, None, None, "Bo", [{"a": 1}]],
    ]


@pytest.mark.parametrize(
    "page",
    [
        lambda posts: {"data": posts, "includes": {"users": [{"name": "Ann " * 50}]}},
        lambda posts: {"nextCursorMark": "x", "resultList": {"result": posts}},
        lambda posts: {"took": 3, "hits": {"total": 2, "hits": posts}},
        lambda posts: {"ok": True, "messages": posts, "has_more": True},
    ],
)
def test_pages_give_their_records(shown, page):
    pages = [page([{"text": "a"}, {"text": "b"}]), page([{"text": "c"}]), {"meta": {"count": 0}}]
    assert shown(lines(*pages)) == shown(json.dumps(pages), "a.json") == ["a", "b", "c"]
    assert shown(json.dumps(pages[0]), "a.json") == ["a", "b"]


def test_a_record_with_a_list_of_its_own_is_no_page(records):
    order = {"id": 1, "items": [{"text": "a"}, {"text": "b"}]}
    chat = {"messages": [{"content": "a"}, {"content": "b"}]}
    person = {"user": "Ann", "posts": [{"text": "a"}, {"text": "b"}]}
    for record in order, chat, person:
        assert records(lines(record), "a.jsonl") == [record]


@pytest.mark.parametrize(
    "record",
    [
        lambda a, b: {"DOI": "10.1000/1", "title": [a], "abstract": f"<jats:p>{b}</jats:p>"},
        lambda a, b: {"ok": 1, "message": {"DOI": "10.1000/1", "title": [a], "abstract": b}},
        lambda a, b: {"_id": a, "_source": {"title": a, "body": b, "bio": f"{a} {b}"}},
        lambda a, b: {"title": {"rendered": a}, "content": {"rendered": b}, "slug": "x"},
        lambda a, b: {"title": a, "post": b, "post_html": f"<p>{b}</p>"},
        lambda a, b: {"text": [a, b], "user": {"title": "Dr", "name": b, "town": a}},
    ],
)
def test_the_text_is_found_in_lists_and_wrappers(shown, record):
    pairs = [("Late again", "The bus did not come"), ("Thank you", "The library is open")]
    assert shown(lines(*(record(*pair) for pair in pairs))) == ["\n\n".join(p) for p in pairs]


def test_chats_and_mixed_posts_are_read_as_text(shown):
    turns = [{"role": "user", "content": "Why so?"}, {"role": "assistant", "content": "Because"}]
    assert shown(lines({"id": 1, "messages": turns})) == ["user: Why so?\n\nassistant: Because"]
    assert shown(lines({"selftext": "A post"}, {"body": "A reply"})) == ["A post", "A reply"]


def test_abstracts_are_rebuilt(shown):
    index = {"the": [0, 3], "end": [4.0], "start,": ["1"], "then": [2]}
    works = [{"title": "One", "abstract_inverted_index": each} for each in (index, None)]
    texts = ["One\n\nthe start, then the end", "One"]
    assert shown(json.dumps({"meta": {"count": 2}, "results": works}), "a.json") == texts
    cell = json.dumps(index).replace('"', '""')
    assert shown(f'title,abstract_inverted_index\nOne,"{cell}"\nOne,\n', "a.csv") == texts


def test_tweets_show_their_fullest_text(shown):
    long = {"text": "Late…", "extended_tweet": {"full_text": "Late again"}}
    note = {"text": "Shut…", "note_tweet": {"text": "Shut all day"}}
    content = lines(
        long, {"text": "Fine"}, note, {"text": "RT @ann: La…", "retweeted_status": long}
    )
    assert shown(content) == ["Late again", "Fine", "Shut all day", "RT @ann: Late again"]


def test_argilla_shows_its_fields_and_gives_its_answers(shown, records):
    record = {
        "fields": {"question": "Why?", "reply": "Because"},
        "metadata": {"text": "A longer remark that annotators did not see"},
        "responses": {"sound": [{"value": "yes", "user_id": "1"}]},
        "status": "pending",
    }
    assert shown(lines(record)) == ["Why?\n\nBecause"]
    assert records(lines(record), "a.jsonl")[0]["answers.sound"] == "yes"


def parquet(**columns):
    out = io.BytesIO()
    write_parquet(Table.from_pydict(columns), out, compression="zstd(1)")
    return out.getvalue()


def test_parquet_keeps_its_values(opened):
    def since_1970(day, unit):
        return np.array([day], f"datetime64[{unit}]").astype("int64")

    words = Array(["Café"], DataType.string())
    content = parquet(
        id=Array([2**62 + 1], DataType.int64()),
        text=words,
        day=Array.from_numpy(since_1970(date(2024, 3, 4), "D").astype("int32")).cast(
            DataType.date32()
        ),
        at=Array.from_numpy(since_1970(datetime.fromisoformat("2024-03-04T10:30"), "ms")).cast(
            DataType.timestamp("ms")
        ),
        price=Array(["1.10"], DataType.string()).cast(DataType.decimal128(5, 2)),
        share=Array([0.1], DataType.float32()),
        tags=list_array(Array([0, 1], DataType.int32()), words),
        user=struct_array([words], fields=[Field("town", DataType.string())]),
        picture=Array([b"\x89PNG" * 20], DataType.binary()),
    )
    table = opened(content, "upload")
    assert {name: cell_text(value) for name, value in next(table.rows()).cells.items()} == {
        "id": "4611686018427387905",
        "text": "Café",
        "day": "2024-03-04",
        "at": "2024-03-04 10:30:00",
        "price": "1.10",
        "share": "0.1",
        "tags": '["Café"]',
        "user.town": "Café",
        "picture": "",
    }
    assert "binary" in table.notes[0]


def test_broken_and_swollen_parquet_is_refused(refusal, monkeypatch):
    content = parquet(text=Array(["word " * 200] * 1_000, DataType.string()))
    assert "cut short" in refusal(content[:-9], "a.parquet")
    assert "damaged" in refusal(content[:5] + bytes(40) + content[45:], "a.parquet")
    assert "damaged" in refusal(content[:-60] + content[-8:], "a.parquet")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100 * len(content))
    assert "unpacks to more" in refusal(content, "a.parquet")
