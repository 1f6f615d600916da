import json
from dataclasses import asdict

import pytest

from halver.errors import UserError
from halver.formats.options import ReadOptions


def test_form_values_become_options_that_survive_json():
    form = {"format": "CSV", "encoding": "cp1252", "separator": "tab", "header_line": "0"}
    options = ReadOptions.from_form(form | {"sheet": "", "project": "other fields are ignored"})
    assert options == ReadOptions("csv", "cp1252", "\t", None, 0)
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("encoding", "klingon"),
        ("encoding", "base64"),
        ("encoding", "unicode_escape"),
        ("separator", "ab"),
        ("header_line", "-1"),
    ],
)
def test_bad_value_is_named(option, value):
    with pytest.raises(UserError, match=value):
        ReadOptions.from_form({option: value})


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Guests\n\nid;text\n1;Crêpes très froides\n2;b\n".encode("cp1252"), "a.csv"),
        ("1,Too noisy.\n2,Fine.\n", "a.csv"),
        ('text\n"a, b"\nc, d\n', "a.csv"),
        ('text,,\n"a, b",,\nc,,\n', "a.csv"),
        ("sep=:\nid:text\n1:a\n", "a.csv"),
        ('id, text\n1, "a, b"\n', "a.csv"),
        ("One, two\nThree, four\n", "a.txt"),
        ('{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "a.json"),
    ],
)
def test_confirming_every_guess_changes_nothing(opened, records, content, name):
    guesses = opened(content, name).guesses
    assert all(guess.value in dict(guess.choices) for guess in guesses)
    confirmed = ReadOptions.from_form({guess.option: guess.value for guess in guesses})
    assert records(content, name, **asdict(confirmed)) == records(content, name)


def test_guesses_say_what_was_taken(opened):
    guesses = opened("Guests\nid;text\n1;a\n").guesses
    assert [(guess.option, guess.value) for guess in guesses] == [
        ("encoding", "utf-8"),
        ("format", "csv"),
        ("separator", "semicolon"),
        ("header_line", "2"),
    ]


@pytest.mark.parametrize(
    ("options", "table"),
    [
        ({"header_line": 0}, [["column_1", "column_2"], ["id", "text"], ["1", "é"], ["2", "b"]]),
        ({"header_line": 2}, [["1", "é"], ["2", "b"]]),
        ({"separator": "", "header_line": 1}, [["id,text"], ["1,é"], ["2,b"]]),
        ({"format": "text"}, [["text"], ["id,text"], ["1,é"], ["2,b"]]),
        ({"encoding": "cp1252"}, [["id", "text"], ["1", "Ã©"], ["2", "b"]]),
    ],
)
def test_the_user_overrules_a_guess(values, options, table):
    assert values("id,text\n1,é\n2,b\n", **options) == table


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({"header_line": 9}, "Line 9 cannot be the header"),
        ({"encoding": "ascii"}, "Line 2 is damaged"),
        ({"encoding": "utf-16"}, "Line 1 is damaged"),
        ({"format": "pdf"}, 'There is no format "pdf"'),
        ({"format": "ris"}, "The file holds no RIS references"),
        ({"format": "json"}, "Line 1 is not valid JSON"),
        ({"format": "zip"}, "The file is no PDF"),
        ({"format": "workbook"}, "The file is damaged, has a password or is not a workbook"),
    ],
)
def test_option_that_does_not_fit_is_refused(refusal, options, start):
    assert refusal("id,text\n1,é\n", **options).startswith(start)
