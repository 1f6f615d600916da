import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "texts",
    [
        ["Short", '"Quoted whole"', '"Never closed, sadly', "Well, fine"],
        ["Good,cheap", "Slow,dirty", "Nice,but far,and loud"],
        ["太慢了,菜都凉了", "很好,下次再来", "一般,还行"],
        ["Yes; no", "This; that", "Here; there"],
        ["It cost 1,200 pounds", "About 3,000 came"],
        ["\tAn indented line", "\tAnd another"],
        ["A fine stay", "Would return", "nice,post", "Too loud"],
        ["A fine stay", "Comment", "Too loud"],
    ],
)
def test_each_line_is_one_text_exactly(values, texts, encoding):
    content = "\n\n".join(texts).encode(encoding)
    assert values(content, "notes.TXT") == [["text"], *([text] for text in texts)]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("id,text\n1,Fine\n", {"id": "1", "text": "Fine"}),
        ("Guests\n\nid;text\n1;Fine\n2;Loud\n", {"id": "1", "text": "Fine"}),
        ("Zeile,Aussage\n1,Gut\n2,Laut\n", {"Zeile": "1", "Aussage": "Gut"}),
        ("Fine, thanks.\t1\nLoud.\t0\n", {"column_1": "Fine, thanks.", "column_2": "1"}),
        ('Review\n"Fine, thanks"\n', {"Review": "Fine, thanks"}),
    ],
)
def test_table_saved_as_txt_is_still_a_table(records, content, first):
    assert records(content, "a.txt")[0] == first


def test_fasttext_labels_leave_the_text(values):
    content = "__label__a One\n__label__a __label__b Two\nThree\n"
    assert values(content, "a.txt")[1:] == [["One", ["a"]], ["Two", ["a", "b"]], ["Three", []]]


def test_retweets_are_not_taken_for_references(values):
    texts = ["RT if you agree", "RT @ann hello"]
    assert values("\n".join(texts), "a.txt") == [["text"], *([text] for text in texts)]
