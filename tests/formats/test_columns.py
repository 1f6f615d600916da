import pytest

from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice, choose_columns
from halver.formats.columns.text import is_title_only, shown_text

LONG = "A rather long run of words that goes on and on"


@pytest.mark.parametrize(
    ("content", "text", "id"),
    [
        ("ID,Text,label\n1,Hi,yes", ["Text"], "ID"),
        (f"abstract,authors,title,keywords\nHi,{LONG},T,{LONG}", ["title", "abstract"], None),
        (f"title,authors,abstract\nA title,{LONG},", ["title", "abstract"], None),
        (f"title,authors\nA title,{LONG}", ["title"], None),
        ("from,body,subject\nann,Hi there,Hello", ["subject", "body"], None),
        (f"Nr.,Betreff,Aussage\n1,Hallo,{LONG}", ["Betreff", "Aussage"], "Nr."),
        ("编号,来源,评论\n1,web,很好", ["评论"], "编号"),
        (
            "user_id,reviewId,review_title,reviewText\n1,1,Bad,Very bad\n2,2,Fine,Quite fine",
            ["review_title", "reviewText"],
            "reviewId",
        ),
        ("job_title,feedback\nHead of sales,Too slow", ["feedback"], None),
        (f"where,what\nhttps://example.org/{'a' * 99},{LONG}", ["what"], None),
        (f"text,remarks\n,{LONG}", ["remarks"], None),
        ("id,record_id,text\n1,1,a\n1,2,b", ["text"], "record_id"),
        (",text\n0,a\n1,b\n2,c", ["text"], "column_1"),
        ("Title Primary,Abstract\nT,A", ["Title Primary", "Abstract"], None),
        ("display_name,doi,abstract\nT,10.1000/a,A", ["display_name", "abstract"], None),
        ("display_name,text\nAnn,Hi", ["text"], None),
        ("ID,title,abstract\nLi2020a,T,A", ["title", "abstract"], None),
        (f"content,said\n{LONG},Hi\n{LONG},Bye now", ["said"], None),
        (f"text,whole\nA rather…,{LONG}\nHi,Hi", ["whole"], None),
        ("text,prompt\nOil is dear,Oil is dear => 1\nHi,Hi => 0", ["text"], None),
        ("stars,text\n5,a\n1,b\n3,c", ["text"], None),
        ("id,said,halver_id,review\n1,Hi,h1,positive", ["said"], "halver_id"),
    ],
)
def test_guesses(opened, content, text, id):
    assert choose_columns(opened(content)) == ColumnChoice(text, id, None)


def test_given_names_ignore_case_and_outer_spaces(opened):
    table = opened("Key,text,Text,Verdict\n1,a,b,yes")
    choice = choose_columns(table, ["Text", "text", "Text"], " KEY ", "verdict")
    assert choice == ColumnChoice(["Text", "text"], "Key", "Verdict")


def test_label_and_id_are_never_guessed_as_text(opened):
    table = opened(f"text,abstract,said\n{LONG},{LONG},Hi")
    assert choose_columns(table, id="text", label="abstract").text == ["said"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"text": ["body"]}, 'no column "body": its columns are "id", "text", "Text"'),
        ({"text": ["TEXT"]}, "could be any"),
        ({"text": ["text"], "label": "text"}, "both the text and the label"),
    ],
)
def test_wrong_names_are_refused(opened, given, words):
    with pytest.raises(UserError, match=words):
        choose_columns(opened("id,text,Text\n1,a,b"), **given)


def test_file_without_text_is_refused(opened):
    with pytest.raises(UserError, match="No column seems to hold the text"):
        choose_columns(opened("id,label\n1,yes"), label="label")


@pytest.mark.parametrize(
    ("title", "text", "shown", "title_only"),
    [
        ("T ", " a\r\nb", "T \n\n a\r\nb", False),
        ("Editorial", " ", "Editorial", True),
        (None, 12, "12", False),
        ("", "a\0b\ud83d", "ab\ufffd", False),
        (" ", "\0", "", False),
    ],
)
def test_shown_text(title, text, shown, title_only):
    cells = {"Title": title, "text": text}
    assert shown_text(cells, ["Title", "text"]) == shown
    assert is_title_only(cells, ["Title", "text"]) is title_only


@pytest.mark.parametrize(
    ("cells", "title_only"),
    [
        ({"Abstract Note": "[No abstract available]"}, True),
        ({"subject": "Invoice", "body": "#N/A"}, True),
        ({"title": "Editorial", "abstract": "Not available."}, True),
        ({"title": "Editorial", "abstract": "None of the trials reported harms."}, False),
        ({"feedback": "None"}, False),
    ],
)
def test_a_placeholder_is_no_text_beside_a_title_or_as_an_abstract(cells, title_only):
    assert is_title_only(cells, list(cells)) is title_only
