import pytest

from halver.errors import UserError
from halver.formats.limits import MAX_FILE_BYTES
from halver.formats.readers import open_table


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"", "a.csv", "empty"),
        (b"\n\n", "a.jsonl", "empty"),
        (b"PK\x03\x04" + bytes(60), "a.XLSX", "damaged"),
        (b"%PDF-1.7\nwords", "a.csv", "not text"),
        (bytes(range(256)) * 4, "a.csv", "not text"),
        ("<html><table><tr><td>a</td></tr></table></html>", "a.xls", "web page"),
    ],
)
def test_other_files_are_refused_by_their_content(refusal, content, name, words):
    assert words in refusal(content, name)


@pytest.mark.parametrize("first", ["[Update] It works", "{name} wrote in", "@ann{hi}", "<3 this"])
def test_text_that_only_starts_like_another_format_is_read(values, first):
    assert values(f"{first}\nAnother text\n", "a.txt")[1:] == [[first], ["Another text"]]


def test_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "huge"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(UserError, match="2 GiB"):
        open_table(path, "huge.csv")


def test_missing_file_is_a_user_error(tmp_path):
    with pytest.raises(UserError, match="cannot be opened"):
        open_table(tmp_path / "gone", "gone.csv")
