import pytest

from halver.markup import without_markup


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<jats:p>One.</jats:p><jats:p>CO<jats:sub>2</jats:sub></jats:p>", "One.\n\nCO2"),
        ("Good.<br /><br />Bad.<BR>Fine", "Good.\n\nBad.\nFine"),
        ("Fish &amp; chips &amp;amp; peas, it&#39;s &#x41;", "Fish & chips & peas, it's A"),
        ("<p>p &lt; 0.05, salt <5 or >30 g</p>", "p < 0.05, salt <5 or >30 g"),
        ("&lt;p&gt;In &lt;i&gt;vivo&lt;/i&gt;&lt;/p&gt;", "In vivo"),
        ("<p>Write <code>&lt;b&gt;x&lt;/b&gt;</code></p>", "Write <b>x</b>"),
        ('<AbstractText Label="AIM">Why</AbstractText><AbstractText>How', "Why\n\nHow"),
        ("<a href=https://example.org/?a=1>Link</a> <img src='a.png'>", "Link"),
        ("<style>p {}</style><!-- hidden --><![CDATA[Shown]]>", "Shown"),
        (
            "<p>A List<String> where a<b and c>d, <b>yes</b>",
            "A List<String> where a<b and c>d, yes",
        ),
        ("10<sup>5</sup> cells per m<sup>2</sup>", "10^5 cells per m2"),
        ("<p>Cut off in <i>the mid", "Cut off in the mid"),
    ],
)
def test_markup_goes(text, plain):
    assert without_markup(text) == plain


@pytest.mark.parametrize(
    "text",
    [
        "p < 0.05  and q > 1",
        "I <3 it </3",
        "a<b and c>d",
        "if a<b and c=1 or e>d",
        "Ann <name@example.org> <https://example.org/a>",
        "List<String>, Map<K, V>, Box<P>, vector<std::string>, Promise<Table>",
        "Thanks <user> <url> </s>",
        "The <div> tag",
        "AT&T; example.org/?a=1&copy=2&para=3",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text) == text
