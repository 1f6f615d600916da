import pytest

from halver.formats.labels import label_text
from halver.formats.limits import MAX_CELL_CHARS


@pytest.mark.parametrize("name", ["a.jsonl", "a.NDJSON", "a.json", "a.txt", "a"])
def test_columns_are_the_union_of_keys_and_values_keep_their_types(values, name):
    content = '{"id": 12345678901234567890, "text": "a"}\n{"text": "b", "tags": [1.5, true]}'
    assert values(content, name) == [
        ["id", "text", "tags"],
        [12345678901234567890, "a", None],
        [None, "b", [1.5, True]],
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_empty_lines_and_records_are_left_out(opened, encoding):
    content = '\r\n{"text": "é\u2028x"}\r\n{}\r\n{"text": null}\r\n{"text": 0}\r\n'
    rows = opened(content.encode(encoding), "a.jsonl").rows()
    assert [(row.line, row.cells["text"]) for row in rows] == [(2, "é\u2028x"), (5, 0)]


def test_numbers_that_json_cannot_hold(values):
    content = '{"a": NaN, "b": -Infinity, "c": 1e999}'
    assert values(content, "a.jsonl")[1] == [None, "-Infinity", "1e999"]


def test_keys_become_usable_names(values):
    assert values('{" text": 1, "text": 2, "": 3, "a\\u0000": 4}', "a.jsonl") == [
        ["text", "text_2", "column_3", "a"],
        [1, 2, 3, 4],
    ]


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ('{"text": "cut', "Line 2 is not valid JSON"),
        ('"only a string"', "Line 2 is not a JSON object"),
        ('{"text": "a", "text": "b"}', 'Line 2 has the key "text" twice'),
        ('{"text": ' + "[" * 100_000, "Line 2 is nested too deeply"),
        ('{"text": "' + "a" * (MAX_CELL_CHARS + 1) + '"}', "Line 2 has a value longer"),
    ],
    ids=["cut", "string", "repeated", "deep", "long"],
)
def test_fault_names_line_and_cause(refusal, line, start):
    assert refusal('{"text": "fine"}\n' + line, "a.jsonl").startswith(start)


def test_a_number_is_a_label_as_it_was_written(opened):
    table = opened('{"text": "a", "part": 1.10}\n{"text": "b", "part": [1.1]}', "a.jsonl")
    assert [label_text(row, "part") for row in table.rows()] == ["1.10", "1.1"]


def test_a_number_with_its_own_spelling_is_a_number_in_excel(values, written):
    table = values('{"text": "a", "price": 1.10}', "a.jsonl")
    assert values(written("xlsx", table), "a.xlsx")[1] == ["a", "1.1"]
