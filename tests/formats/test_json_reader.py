import json

import pytest

from halver.formats.columns.choice import ColumnChoice, choose_columns
from halver.formats.json_files.cursor import Cursor
from halver.formats.limits import MAX_NESTING
from halver.formats.table import cell_text

RECORDS = [{"id": 12345678901234567890, "text": "é\n]"}, {"id": "007", "text": "b"}]


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "tags": [{"a": 1}], "items": RECORDS}),
        json.dumps({"hits": {"total": 2, "hits": RECORDS}}, indent=1),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        f"```json\n{json.dumps(RECORDS)}\n```\n",
    ],
)
def test_the_shape_of_the_file_does_not_matter(records, content, name):
    assert records(content, name) == RECORDS


def test_list_of_strings_is_a_list_of_texts(values):
    assert values('["a", "b"]', "a.json") == [["text"], ["a"], ["b"]]


def test_one_document_is_not_taken_for_a_wrapper(records):
    document = {"text": "a", "entities": [{"start": 0}]}
    assert records(json.dumps(document), "a.json") == [document]


def test_other_lists_are_named_and_can_be_chosen(opened, records, refusal):
    content = json.dumps({"test": [{"text": "t"}], "train": RECORDS})
    assert opened(content, "a.json").notes == [
        'The documents were taken from the list "train", and not from "test".'
    ]
    assert records(content, "a.json", sheet="test") == [{"text": "t"}]
    assert "no list" in refusal(content, "a.json", sheet="dev")


def test_value_may_lie_across_any_two_blocks():
    items = [1234.5e-9, "😀\\", {"a": [True, None, -1]}, 10**30]
    text, more_than_is_read_ahead = json.dumps(items), " " * 2**20
    for cut in range(len(text)):
        cursor = Cursor(iter([more_than_is_read_ahead + text[:cut], text[cut:]]))
        assert [cursor.value() for _ in cursor.items("[", "]")] == items


def test_label_studio_tasks_give_text_id_and_what_people_chose(opened, records):
    def chose(label, **rest):
        result = {"from_name": "mood", "type": "choices", "value": {"choices": [label]}}
        return {"result": [result], **rest}

    annotations = [
        [chose("Good"), chose("Good")],
        [chose("Good"), chose("Bad")],
        [chose("Bad", was_cancelled=True)],
    ]
    tasks = [
        {"id": n, "data": {"id": f"r{n}", "words": f"Said {word}"}, "annotations": given * 30}
        | {"predictions": [chose("Bad")]}
        for n, (word, given) in enumerate(zip("abc", annotations, strict=True))
    ]
    content = json.dumps(tasks)
    assert choose_columns(opened(content, "a.json")) == ColumnChoice(["words"], "id")
    assert [(r["id"], r["task_id"], r["mood"]) for r in records(content, "a.json")] == [
        ("r0", 0, "Good"),
        ("r1", 1, ["Good", "Bad"]),
        ("r2", 2, None),
    ]


def test_early_doccano_labels_become_a_column(records):
    content = '{"id": 1, "text": "a", "annotations": [{"label": 4, "user": 1}]}'
    assert records(content, "a.jsonl")[0]["label"] == 4


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ('[\n{"text": "a"},\n{"text": "b"}', "Line 3 is not valid JSON (the file is cut short)"),
        ('[\n{"text": "a"}\n{"text": "b"}]', 'Line 3 is not valid JSON (expecting ",")'),
        ('[\n{"text": "a",\n}]', "Line 3 is not valid JSON (a comma after the last item"),
        ('// Reviews\n[{"text": "a"}]', "Line 1 is not valid JSON (a comment"),
        ('[{"text": "a"},\n[1, 2]]', "Line 2 is not a JSON object"),
        ('[\n{"text": "a", "text": "b"}]', 'Line 2 has the key "text" twice'),
        ('[{"a": ' + "[" * MAX_NESTING + "]" * MAX_NESTING + "}]", "Line 1 is nested too deeply"),
        ('{"id": ["1", "2"], "text": ["a", "b", "c"]}', "The file holds no list of records"),
        ('[{"data": {}}]', "The file is empty"),
        ("[]", "The file is empty"),
    ],
)
def test_fault_names_line_and_cause(refusal, content, start):
    assert refusal(content, "a.json").startswith(start)


@pytest.mark.parametrize(
    "whole",
    [
        {"id": ["x", "y"], "text": ["a", "b"], "spans": [[{"at": 1}], []]},
        {
            "id": {"0": "x", "1": "y"},
            "text": {"0": "a", "1": "b"},
            "spans": {"0": [{"at": 1}], "1": []},
        },
        {"x": {"text": "a", "spans": [{"at": 1}]}, "y": {"text": "b", "spans": []}},
    ],
)
def test_table_by_column_or_by_id_gives_its_rows(values, whole):
    rows = [["id", "text", "spans"], ["x", "a", [{"at": 1}]], ["y", "b", []]]
    assert values(json.dumps(whole), "a.json") == rows


def test_texts_by_their_ids_are_not_one_document(values):
    rows = [["d1", "a"], ["d2", "b"], ["d3", "c"]]
    assert values(json.dumps(dict(rows)), "a.json") == [["id", "text"], *rows]


@pytest.mark.parametrize("names", [("train", "test"), ("article", "comments")])
def test_parts_that_wrap_documents_are_no_table_by_id(records, names):
    parts = [{"id": 1, "rows": RECORDS}, {"id": 2, "rows": [{"text": "t"}]}]
    assert records(json.dumps(dict(zip(names, parts, strict=True))), "a.json") == RECORDS


def test_a_list_keeps_what_a_strict_streaming_parser_would_refuse_or_change(records):
    (record,) = records('[{"text": "a\tb \\ud83d", "id": 1e-7, "score": NaN}]', "a.json")
    assert list(map(cell_text, record.values())) == ["a\tb \ud83d", "1e-7", ""]
