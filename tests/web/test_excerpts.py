import pytest

from halver.web.excerpts import excerpt

TEXT = "Brazil raised its coffee exports after the harvest, and prices fell in London today"


@pytest.mark.parametrize("length", range(36, 60))
@pytest.mark.parametrize("words", [[], ["london"]])
def test_an_excerpt_holds_whole_words(length, words):
    shown = excerpt(TEXT, length, words)
    assert f" {shown.strip('…')} " in f" {TEXT} "
    assert shown.startswith("…") if words else shown.endswith("…")
    assert ("London" in shown) == bool(words)


def test_a_text_without_spaces_is_cut_at_the_length():
    assert excerpt("很好吃" * 20, 7) == "很好吃很好吃很…"
