import pytest

from halver.annotation import highlights
from halver.errors import UserError
from halver.store.projects import Question
from halver.web.excerpts import with_pulls


def marked(text, words_for, words_against=""):
    lists = map(highlights.from_text, (words_for, words_against))
    question = Question(class_names=["Yes", "No"], words_for=next(lists), words_against=next(lists))
    html = str(with_pulls(text, highlights.in_text(question, text), 0))
    for tag, sign in [('<mark class="yes">', "[+"), ('<mark class="no">', "[-"), ("</mark>", "]")]:
        html = html.replace(tag, sign)
    return html


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("rat", "Rats, a rat; rates of ratio, Karat", "[+Rats], a [+rat]; rates of ratio, Karat"),
        ("study, virus", "studies of viruses", "[+studies] of [+viruses]"),
        ("random* trial", "Randomized\ntrials, random", "[+Randomized\ntrials], random"),
        ("double blind", "double-blind, double–blind", "[+double-blind], [+double–blind]"),
        ("1,2-diol; C++", "1,2-diol in C++", "[+1,2-diol] in [+C++]"),
        ("Crohn's", "Crohn’s", "[+Crohn’s]"),
        ("étude", "E\u0301TUDE études", "[+E\u0301TUDE] [+études]"),
        ("крыс*", "У Крысы", "У [+Крысы]"),
        ("随机，RCT", "一项随机RCT试验", "一项[+随机][+RCT]试验"),
        ("कम", "कम कमी", "[+कम] कमी"),
        ("<b>\n(a|b\n.+", "<b> (a|b x", "[+&lt;b&gt;] [+(a|b] x"),
    ],
)
def test_what_is_marked(words, text, expected):
    assert marked(text, words) == expected


def test_a_phrase_against_outweighs_a_word_in_it():
    found = marked("not randomised; adult rats", "randomised, adult", "not randomised, adult rat")
    assert found == "[-not randomised]; [-adult rats]"


def test_a_star_inside_a_word_is_refused():
    with pytest.raises(UserError, match="only at the end of a word"):
        highlights.from_text("wom*n")
