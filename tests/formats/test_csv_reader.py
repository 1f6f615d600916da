import csv
import io

import pytest

from halver.formats.limits import MAX_CELL_CHARS, MAX_COLUMNS

ROWS = [
    ["id", "text"],
    ["007", "The crêpes were cold, late and small; we paid €9 for them."],
    ["98765432109876543210", 'He wrote "never again" – and came back in März.'],
    ["x/1", "One line,\nthen another, and\n\na third."],
    ["NA", "  null  "],
]


def as_csv(rows=ROWS, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_separator_and_encoding_do_not_matter(values, separator, encoding):
    assert values(as_csv(delimiter=separator).encode(encoding)) == ROWS


@pytest.mark.parametrize("separator", ",;\t|")
def test_separator_is_found_without_usual_names(values, separator):
    rows = [["Zeile", "Aussage"], *ROWS[1:]]
    assert values(as_csv(rows, delimiter=separator)) == rows


@pytest.mark.parametrize(
    "content",
    [
        as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
        as_csv(lineterminator="\r\r\n"),
        as_csv(lineterminator=",\r\n"),
        as_csv().rstrip("\r\n"),
        as_csv() + "\x1a",
        "sep=;\r\n" + as_csv(delimiter=";"),
        as_csv([[], ["", ""], *ROWS[:2], [" ", ""], *ROWS[2:], []]),
        as_csv([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
        as_csv([["", *row] for row in ROWS]),
        as_csv([[" id ", "text "], *ROWS[1:]]),
    ],
)
def test_habits_of_saving_change_nothing_and_need_no_note(opened, values, content):
    assert values(content) == ROWS
    assert opened(content).notes == []


@pytest.mark.parametrize(
    "title", ["Guests\n", "Guests, by month\n\n", "Guests,\n,\n", "Exported,2024-05-01\n"]
)
def test_title_is_skipped_with_a_note(opened, values, title):
    assert values(title + as_csv()) == ROWS
    assert "title" in opened(title + as_csv()).notes[0]


def test_rows_know_their_first_line_and_can_be_read_again(opened):
    table = opened("sep=,\n" + as_csv())
    assert [row.line for row in table.rows()] == [3, 4, 5, 9]
    assert list(table.rows()) == list(table.rows())


def test_missing_header_loses_no_row(opened, values):
    content = "1,Too noisy.\n2,Fine.\n3,text\n"
    assert values(content) == [
        ["column_1", "column_2"],
        ["1", "Too noisy."],
        ["2", "Fine."],
        ["3", "text"],
    ]
    assert "No header" in opened(content).notes[0]


def test_whole_question_can_be_a_name(values):
    question = "What did you think of the service that we gave you today?"
    content = f"Timestamp,{question}\n2024-05-01 10:00,Slow\n2024-05-02 11:30,Quick\n"
    assert values(content)[0] == ["Timestamp", question]


@pytest.mark.parametrize(
    "texts",
    [
        ["Good, but slow", "Cheap, clean, central", "Fine"],
        ["Good, but slow", "Cheap, but dirty"],
        ["The title, abstract, and keywords were fine", "Yes; no; maybe"],
        ["太慢了,菜都凉了", "很好,下次再来"],
        ['A 27" screen, sadly', '"Great" service, really'],
    ],
)
def test_one_column_keeps_its_commas(values, texts):
    assert values("\n".join(["Feedback", *texts])) == [["Feedback"], *([t] for t in texts)]


@pytest.mark.parametrize("above", ["", "Guests, by month\n\n", "# Exported today\n"])
def test_one_column_can_be_quoted_and_titled(values, above):
    assert values(above + 'text\n"a, b"\n"c\nd"\n') == [["text"], ["a, b"], ["c\nd"]]


def test_padding_after_one_column_is_no_part_of_the_texts(values):
    assert values('text,,\n"a, b",,\nc,,\n') == [["text"], ["a, b"], ["c"]]


@pytest.mark.parametrize("fence", ["```csv\n", "\n```\r\n"])
def test_markdown_fence_is_no_part_of_the_table(opened, values, fence):
    content = fence + as_csv() + "```\n\n"
    assert values(content) == ROWS
    assert opened(content).notes == []


def test_details_above_unusual_names_are_a_title(values):
    content = "Exported by,Ann\nOn,Monday\n\nZeile,Aussage,Ort\n1,Gut,Ulm\n2,Laut,Bonn\n"
    assert values(content)[:2] == [["Zeile", "Aussage", "Ort"], ["1", "Gut", "Ulm"]]


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_bad_byte_in_utf8_is_named(refusal, mark):
    content = mark + "id,text\n1,Très bon \ufffd\n".encode() + b"2,It\x92s fine\n"
    assert refusal(content).startswith("Line 3 is damaged")


def test_space_after_each_comma_is_dropped_if_the_header_has_it(values):
    assert values('id, text\n1, "a, b"\n2, c\n') == [["id", "text"], ["1", "a, b"], ["2", "c"]]


def test_stray_quotes_and_nul_stay(values):
    texts = ['A 27" screen', '"Great" service', "Some\0thing odd happened to this text here"]
    content = "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
    assert [row[1] for row in values(content)[1:]] == texts


def test_empty_and_repeated_names_become_unique(opened):
    table = opened(",text,text,text_2,\n0,a,b,c,\n")
    assert table.columns == ["column_1", "text", "text_3", "text_2"]
    assert '"column_1", "text_3"' in table.notes[0]


def test_repeated_header_is_skipped_with_a_note(opened, values):
    content = "id,text\n1,a\n\ufeffid,text\n2,b\n"
    assert values(content) == [["id", "text"], ["1", "a"], ["2", "b"]]
    assert opened(content).notes == ["Line 3 repeats the header and was skipped."]


def test_short_rows_are_filled_with_a_note(opened, values):
    content = "text,label\na,1\nb\nc\n"
    assert values(content)[2:] == [["b", ""], ["c", ""]]
    assert opened(content).notes[0].startswith("Line 3 has too few cells (2 such rows in all)")


def test_quotes_that_pair_up_across_rows_get_a_note(opened):
    (note,) = opened('id,text\n1,"Odd\n2,Fine\n3,A screen of 27"\n').notes
    assert note.startswith("Line 2 has a quoted text that runs over lines")


def test_long_cell_and_late_accent(opened, values):
    rows = [["text"], ["Nothing but plain words. " * 20_000], [ROWS[1][1]], [ROWS[2][1]]]
    content = as_csv(rows).encode("cp1252")
    assert values(content) == rows
    assert "cp1252" in opened(content).notes[0]


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ('id,text\n1,a\n2,"open\n3,b\n', "Line 3 opens a quote"),
        ('id,text\n1,"open\n2,"b"\n3,c\n', "Line 2 opens a quote"),
        ('id,title,text\n1,"two\nlines","open\n2,b,c\n', "Line 3 opens a quote"),
        ('id,title,text\n1,"two\nlines","open', "Line 3 opens a quote"),
        ('id,"text\n1,a\n', "Line 1 opens a quote"),
        ('id,text\n1,"She said \\"no\\" twice"\n', "Line 2 has text after the quote"),
        ("id,text\n1,a\n2,Good, but slow\n", "Line 3 has 3 cells instead of 2"),
        ("id,text,label\n1,Good, but slow,\n", "Line 2 has 4 cells instead of 3"),
        ("id,text\n", "The file is empty apart from its header"),
        ("text\n\n", "The file is empty apart from its header"),
        ("\ufeff\n ,\n", "The file is empty."),
        ("id,text\n1,a\n2,cut".encode("utf-16")[:-1], "Line 3 is damaged"),
    ],
)
def test_fault_names_line_and_cause(refusal, content, start):
    assert refusal(content).startswith(start)


def test_limits_are_stated(refusal):
    assert f"{MAX_CELL_CHARS:,}" in refusal("id,text\n1," + "a" * (MAX_CELL_CHARS + 1))
    assert f"{MAX_COLUMNS:,}" in refusal("id,text\n" + "a," * MAX_COLUMNS)


@pytest.mark.parametrize("end", ["\n", "\t\r\n"])
def test_tab_separated_file_may_use_no_quoting(opened, values, end):
    texts = ['"Good" and "bad"', '"Never closed', "Plain", 'A screen of 27"', '"Whole"']
    rows = [[str(n), text] for n, text in enumerate(texts)]
    content = "id\ttext\n" + "".join("\t".join(row) + end for row in rows)
    assert values(content) == [["id", "text"], *rows]
    assert "quotes" in opened(content).notes[0]


@pytest.mark.parametrize("order", [1, -1])
def test_category_with_a_usual_name_makes_no_header(values, order):
    rows = [["I love it. Really.", "review"], ["Buy now!", "spam"], ["Too slow.", "review"]]
    rows = [row[::order] for row in rows]
    assert values(as_csv(rows)) == [["column_1", "column_2"], *rows]


@pytest.mark.parametrize("others", ["shop", ""])
def test_rows_above_a_category_with_a_usual_name_are_no_title(values, others):
    rows = [
        ["Wortlaut", "Art", "Ziel" if others else ""],
        ["I love this product so much.", "praise", others],
        ["Where is my parcel?", "question", "article"],
        ["Great work.", "praise", others],
    ]
    assert values(as_csv(rows))[1:] == rows[1:]


def test_title_may_share_a_value_with_the_rows(values):
    content = "What we searched for it:,PubMed,\ntitle,source,abstract\nA.,PubMed,B\nC.,Web,D\n"
    assert values(content)[0] == ["title", "source", "abstract"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "start"),
    [
        (["text", '"Odd', "Fine", 'A screen of 27"'], "Line 2 opens a quote that makes one"),
        (["id, text", '1, "Odd', "2, Fine", '3, Of 27"'], "Line 2 has a quoted text that runs"),
        (["id,text", '1,"Odd', "", "2,Fine", '3,Of 27"'], "Line 2 has a quoted text that runs"),
    ],
)
def test_stray_quotes_never_join_lines_unsaid(opened, lines, start, end):
    (note,) = opened(end.join(lines)).notes
    assert note.startswith(start)


def test_lines_that_stray_quotes_join_come_apart_as_plain_text(values):
    texts = ['"Odd', "Fine", 'A screen of 27"']
    assert values("\n".join(texts), format="text")[1:] == [[text] for text in texts]


def test_a_stray_quote_does_not_undo_the_quoting_of_other_texts(values):
    assert values('text\n"One\ntwo"\nA 27" screen\n')[1:] == [["One\ntwo"], ['A 27" screen']]


@pytest.mark.parametrize(
    "rows",
    [
        [["Great food", "pos"], ["The soup was cold, and it came late.", "neg"]],
        [["Great food", "kitchen"], ["Too slow", "service"], ["Dirty", "room"]],
    ],
)
def test_tiny_file_without_a_header_keeps_its_first_row(opened, values, rows):
    assert values(as_csv(rows)) == [["column_1", "column_2"], *rows]
    assert opened(as_csv(rows)).notes[0].startswith("No header was found")


@pytest.mark.parametrize(
    "rows",
    [
        [["Great"], ["The soup was cold and it came late."]],
        [["Great", "kitchen"], ["The soup was cold, and it came late.", "service"]],
        [["Great", "review"], ["Buy now", "spam"], ["Too slow", "review"]],
    ],
)
def test_header_that_may_be_a_document_gets_a_note(opened, values, rows):
    (note,) = opened(as_csv(rows)).notes
    assert note.startswith('Line 1 was taken as the header: "Great"')
    assert values(as_csv(rows), header_line=0)[1:] == rows


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("before", [0, 50_000])
def test_a_damaged_line_is_named_wherever_it_is(refusal, before, end):
    content = end.join(["text", *["é é"] * before, "é"]).encode() + b"\x92 and more"
    assert refusal(content).startswith(f"Line {before + 2} is damaged")


@pytest.mark.parametrize("separator", ";\t")
def test_a_long_first_text_does_not_hide_the_separator(values, separator):
    rows = [["id", "text"], ["1", 'Cold, late, and "small". ' * 3_000], ["2", "Fine"]]
    assert values(as_csv(rows, delimiter=separator)) == rows
