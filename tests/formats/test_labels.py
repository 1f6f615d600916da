import pytest

from halver.errors import UserError
from halver.formats.labels import label_text, yes_or_no
from halver.formats.table import Row


def label(value):
    text = label_text(Row(7, {"verdict": value}), "verdict")
    return text and (yes_or_no(text) or "neither")


@pytest.mark.parametrize("value", ["1", "1.0", "1,00", 1, 1.0, True, " YES ", "+", ["Included"]])
def test_yes(value):
    assert label(value) == "1"


@pytest.mark.parametrize("value", ["0", "0.0", 0, False, "−", "-", "Not_relevant", "FALSCH"])
def test_no(value):
    assert label(value) == "0"


@pytest.mark.parametrize("value", ["", "  ", None, []])
def test_blank(value):
    assert label(value) is None


@pytest.mark.parametrize("value", ["-1", -1, "2", "10", "0.5", "maybe"])
def test_anything_else_is_left_for_the_caller_to_map(value):
    assert label(value) == "neither"


@pytest.mark.parametrize(
    ("value", "text"),
    [(" Sport ", "Sport"), (["Sport"], "Sport"), ({"choices": ["A"]}, "A"), (3, "3"), ([], None)],
)
def test_raw_label_is_unwrapped(value, text):
    assert label_text(Row(7, {"verdict": value}), "verdict") == text


def test_several_labels_name_their_line():
    with pytest.raises(UserError, match=r"^Line 7 has several labels"):
        label_text(Row(7, {"verdict": ["a", "b"]}), "verdict")
