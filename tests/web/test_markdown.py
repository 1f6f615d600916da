import pytest

from halver.web.markdown import to_html

COSTLY = {
    "tables": ("|a" * 300 + "\n" + "|-" * 300 + "\n" + "a\n" * 220 + "\n") * 30,
    "quotes": ">" * 90 + "a\n" * 24_000,
    "brackets": "[" * 500_000,
    "links": "[a]: /" + "x" * 25_000 + "\n\n" + "[a] " * 100,
}


@pytest.mark.parametrize("name", COSTLY)
def test_markdown_that_is_too_costly_is_shown_as_typed(name):
    html = to_html(f"**Read** <b>this</b>\n\n{COSTLY[name]}")
    assert html.startswith("**Read** &lt;b&gt;this&lt;/b&gt;<br>")


def test_long_ordinary_guidelines_are_rendered_once():
    text = "## Oil\n\nCount **petrol**, as [agreed](https://example.org), but not gas.\n\n" * 100
    assert to_html(text).count("<strong>petrol</strong>") == 100
    assert to_html(text) is to_html(text)
