import pytest

from halver.importing.updating.spreadsheet_changes import is_unedited


@pytest.mark.parametrize(
    ("stored", "saved"),
    [
        (None, ""),
        (12, "12"),
        (True, "TRUE"),
        ("a\r\nb ", "a\nb"),
        ("=1+1", "'=1+1"),
        ("007", "7"),
        ("1.10", "1,1"),
        ("0.123456789012345", "0.123456789"),
        ("12345678901234567890", "1.23457E+19"),
        ("12345678901234567890", "12345678901234500000"),
        ("2024-05-01", "5/1/24"),
        ("2024-05-01T09:30:15", "01.05.2024 9:30"),
        ("Très 好 😀?", "Très ? ???"),
        pytest.param("word " * 8_000, ("word " * 8_000)[:32_767], id="cut off"),
    ],
)
def test_saving_is_no_edit(stored, saved):
    assert is_unedited(stored, saved)


@pytest.mark.parametrize(
    ("stored", "saved"),
    [
        ("a", ""),
        ("oil", "Oil"),
        ("7", "007"),
        ("12345678901", "12345678902"),
        ("12345678901234567890", "12345678901234567891"),
        ("0.25", "0.3"),
        ("2024-05-01", "2024-01-05"),
        ("2024-05-01", "2024-05-01 09:30"),
        ("很好?", "不好?"),
        ("One. Two.", "One."),
    ],
)
def test_an_edit_is_told_from_saving(stored, saved):
    assert not is_unedited(stored, saved)
