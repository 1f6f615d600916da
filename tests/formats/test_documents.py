import base64
import gzip
import zlib

import pytest

from halver import processes
from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice, choose_columns
from halver.formats.documents.pdf import pdf_text
from halver.formats.documents.word import word_text
from halver.formats.gathering.gather import gather, named_files
from halver.formats.limits import MAX_PDF_PAGES, MAX_TABLES, MAX_WORD_XML_BYTES
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from tests.support.documents import message_of, pdf_of, word_of

RIS = "TY  - JOUR\nTI  - A title\nER  - \n"
CSV = "id,remark\n1,The bus was late again\n"
DIVIDER = "From ann@example.org Mon Mar  4 10:00:00 2024\n"


@pytest.fixture
def gathered(tmp_path_factory):
    """The tables that some files give, by their names, and all notes."""

    def read(files, **options):
        folder, options = tmp_path_factory.mktemp("given"), ReadOptions(**options)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        tops = dict.fromkeys(folder / name.partition("/")[0] for name in files)
        found = gather(named_files(list(tops)), tmp_path_factory.mktemp("scratch"), options)
        tables = {name: open_table(path, name, options) for name, path in found.files}
        return tables, " ".join(found.notes + [n for t in tables.values() for n in t.notes])

    return read


@pytest.fixture
def cells(gathered):
    def read(files, column="text", **options):
        (table,) = gathered(files, **options)[0].values()
        return [row.cells[column] if column else row.cells for row in table.rows()]

    return read


LETTERS = {
    "a.pdf": pdf_of("The café was\nshut.\n\nAgain.", "Page two."),
    "b.docx": word_of("Dear council,", "New benches."),
    "c.html": "<title>Bins</title><nav>Home</nav><h1>Bins</h1><p>Full<br>again &amp;\n <b>aga</b>in"
    "<script>track()</script>",
    "d.txt": "One\ntext.\n\nIn two parts.",
}
TEXTS = [
    "The café was\nshut.\n\nAgain.\n\nPage two.",
    "Dear council,\n\nNew benches.",
    "Full\nagain & again",
    "One\ntext.\n\nIn two parts.",
]


def test_each_file_is_a_document_however_it_comes(cells, zipped):
    litter = {".DS_Store": b"\0", "Thumbs.db": b"\0", "~$b.docx": b"\0", "__MACOSX/._a.pdf": b"\0"}
    assert cells(LETTERS | {"Thumbs.db": b"\0"}) == TEXTS
    assert cells({f"post/{name}": each for name, each in (LETTERS | litter).items()}) == TEXTS
    assert cells({"post.zip": zipped(LETTERS | litter)}) == TEXTS
    assert cells({"post.zip": zipped({"inner.zip": zipped(LETTERS)})}) == TEXTS
    assert cells({f"{n}.gz": gzip.compress(LETTERS[n]) for n in ("a.pdf", "b.docx")}) == TEXTS[:2]
    assert cells({"misnamed.csv": LETTERS["a.pdf"]}) == TEXTS[:1]
    assert cells(LETTERS, "title") == ["", "", "Bins", ""]


def test_documents_can_be_split(cells):
    two = {name: LETTERS[name] for name in ("a.pdf", "d.txt")}
    paragraphs = ["The café was\nshut.", "Again.", "Page two.", "One\ntext.", "In two parts."]
    assert cells(two, split="paragraph") == paragraphs
    assert cells(two, "id", split="paragraph")[2:4] == ["a.pdf:3", "d.txt:1"]
    assert cells(two, split="line") == "\n".join(paragraphs).split("\n")


@pytest.mark.parametrize(
    ("split", "texts"),
    [
        (None, ["One", "text.", "In two parts."]),
        ("paragraph", ["One\ntext.", "In two parts."]),
        ("file", [TEXTS[3]]),
    ],
)
def test_a_lone_text_file_gives_its_lines_unless_told_otherwise(cells, zipped, split, texts):
    assert cells({"d.txt": TEXTS[3]}, split=split) == texts
    assert cells({"d.zip": zipped({"d.txt": TEXTS[3]})}, split=split) == texts


def test_text_files_keep_their_names_folders_and_encodings(gathered, zipped):
    older = "The crêpes were cold – we paid €9 for them, and the café was très loud."
    files = {"good/é.txt": "Subject\nnaïve\n", "good/2.TXT": "Wide".encode("utf-16")}
    tables, notes = gathered({"a.zip": zipped(files | {"bad/3": older.encode("cp1252")})})
    assert tables["a.zip"].columns == ["file_name", "text", "folder"]
    assert [list(row.cells.values()) for row in tables["a.zip"].rows()] == [
        ["good/é.txt", "Subject\nnaïve\n", "good"],
        ["good/2.TXT", "Wide", "good"],
        ["bad/3", older, "bad"],
    ]
    assert choose_columns(tables["a.zip"]) == ColumnChoice(["text"], "file_name")
    assert "not in UTF-8" in notes


def test_unreadable_files_are_named_and_counted_and_stop_nothing(gathered):
    unread = {
        "scan1.pdf": pdf_of(""),
        "scan2.pdf": pdf_of("", ""),
        "locked.pdf": pdf_of("Secret", locked=True),
        "cut.pdf": LETTERS["a.pdf"][:40],
        "cut.docx": LETTERS["b.docx"][:-30],
        "old.doc": b"\xd0\xcf\x11\xe0",
        "mixed.txt": "déjà".encode() + b"\x92",
        "cut.zip": b"PK\x03\x04",
    }
    tables, notes = gathered(unread | LETTERS)
    assert [row.cells["text"] for table in tables.values() for row in table.rows()] == TEXTS
    assert 'Left out 2 files: "scan1.pdf", "scan2.pdf". The PDF has no text' in notes
    assert 'Left out 1 file: "locked.pdf". The PDF is locked' in notes
    assert all(f'"{name}"' in notes for name in unread)

    tables, notes = gathered({"a.csv": CSV, "scan1.pdf": unread["scan1.pdf"]})
    assert list(tables) == ["a.csv"] and "scan1.pdf" in notes
    with pytest.raises(UserError, match=r"^The PDF is locked"):
        gathered({"locked.pdf": unread["locked.pdf"]})
    with pytest.raises(UserError, match=r"Nothing could be read.*scan2"):
        gathered(unread)


def test_a_file_that_passes_the_caps_is_left_out(gathered, monkeypatch):
    stream = zlib.compress(b"0 0 m 9 9 l S " * 3_000_000)
    heavy = pdf_of("x").partition(b"<</Length")[0]
    heavy += b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream)
    heavy += b" endobj trailer<</Root 1 0 R>>"
    monkeypatch.setattr(processes, "caps_for", lambda _: processes.Caps(memory=2e8))
    tables, notes = gathered({"d.txt": "Before", "heavy.pdf": heavy, "e.txt": "After"})
    assert [row.cells["text"] for row in tables["d.txt and 2 more"].rows()] == ["Before", "After"]
    assert '"heavy.pdf". The file takes too much' in notes


def test_long_documents_are_refused():
    with pytest.raises(UserError, match="5,000 pages"):
        pdf_text(pdf_of(*["x"] * (MAX_PDF_PAGES + 1)))
    with pytest.raises(UserError, match="64 MiB"):
        word_text(word_of("x" * MAX_WORD_XML_BYTES))


def test_word_gives_the_text_as_it_reads_with_changes_accepted():
    tracked = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>It was </w:t></w:r>"
        "<w:del><w:r><w:delText>bad</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>good</w:t><w:br/><w:t>today</w:t></w:r></w:ins></w:p>"
    )
    form = "<w:tbl><w:tr><w:tc><w:sdt><w:p><w:r><w:t>Typed</w:t></w:r></w:p></w:sdt></w:tc></w:tr>"
    assert word_text(word_of(tracked, f"{form}</w:tbl>")) == "It was good\ntoday\n\nTyped"


def test_word_gives_a_row_of_a_table_as_a_line_and_no_hidden_text():
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    table = f"<w:tbl><w:tr>{cell('Name')}{cell('Age')}</w:tr><w:tr>{cell('Ann')}{cell(31)}</w:tr>"
    hidden = "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>Draft</w:t></w:r></w:p>"
    assert word_text(word_of(f"{table}</w:tbl>", hidden)) == "Name\tAge\nAnn\t31"


@pytest.mark.parametrize(
    "body",
    [
        "text/plain; format=flowed; delsp=yes\n\nThe bus was la \nte again, and nobody said why",
        'text/html\n\n<p style="display:none">Teaser<p>The bus was late again, and nobody said why',
        "text/plain\rContent-Transfer-Encoding: quoted-printable \r\r"
        "The bus was la= \rte again=2C and nobody said why",
        "multipart/alternative; boundary=b\n\n--b\n\nUse HTML\n--b\nContent-Type: text/html\n\n"
        "The bus was late again, and nobody said why\n--b--",
    ],
)
def test_mail_reads_as_a_mail_program_shows_it(cells, body):
    texts = cells({"a.eml": f"Content-Type: {body}"})
    assert texts == ["The bus was late again, and nobody said why"]


def test_many_json_files_make_one_table(gathered, zipped):
    days = {f"news/{n}.json": f'[{{"text": "Day {n}"}}]' for n in range(MAX_TABLES + 1)}
    others = {"users.json": '[{"name": "Ann"}]', "cut.json": '[{"text": '}
    tables, notes = gathered({"chat.zip": zipped(days | others)})
    rows = [row.cells for row in tables["chat.jsonl"].rows()]
    assert rows == [{"text": f"Day {n}", "file_name": name} for n, name in enumerate(days)]
    assert all(name in notes for name in others)


def test_a_web_page_is_read_in_the_encoding_that_it_declares(cells):
    page = '<meta charset="windows-1251"><pre>Да\nнет</pre><table><tr><td>a<td>b</table>'
    assert cells({"a.htm": page.encode("cp1251")}) == ["Да\nнет\n\na b"]


def test_mail_gives_its_text_and_headers(cells):
    html = base64.b64encode("<style>p {}</style><p>Café shut</p>".encode("cp1252")).decode()
    parts = (
        "--b\nContent-Type: multipart/alternative; boundary=c\n\n--c\n\n \n--c\n"
        f"Content-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: base64\n\n{html}"
        "\n--c--\n--b\nContent-Disposition: attachment; filename=list.txt\n\nUnread\n--b--"
    )
    mixed = message_of(
        "=?utf-8?q?Caf=C3=A9?=", parts, "Content-Type: multipart/mixed; boundary=b\n"
    )
    assert cells({"a.eml": mixed}, None) == [
        {
            "file_name": "a.eml",
            "subject": "Café",
            "text": "Café shut",
            "sender": "Ann <ann@example.org>",
            "recipients": "desk@example.org",
            "date": "2024-03-04 10:00:00",
            "attachments": "list.txt",
        }
    ]
    plain = message_of("Grüße", "Late.\n\nFrom 9:00 in 2025 I walk.\n>From here.")
    mailbox = f"{DIVIDER}{mixed}\n{DIVIDER}{plain}"
    for name, line_end in ("a.mbox", "\n"), ("Inbox", "\r\n"), ("old.mbox", "\r"):
        content = mailbox.replace("\n", line_end)
        assert cells({name: content}) == [
            "Café shut",
            "Late.\n\nFrom 9:00 in 2025 I walk.\nFrom here.",
        ]
        assert cells({name: content}, "id") == [f"{name}:1", f"{name}:2"]
    assert cells({"a.mbox": mailbox}, "subject") == ["Café", "Grüße"]


def test_each_table_in_a_zip_is_a_file_of_its_own(gathered, zipped):
    log = "created_at,user_email,value\n2024-05-01,ann@example.org,1\n"
    files = {"a.csv": CSV, "b.txt": RIS, "c.ris": RIS, "log.csv": log, "README.md": "Hello"}
    tables, notes = gathered({"exports.zip": zipped(files)})
    assert {name: table.format for name, table in tables.items()} == {
        "a.csv": "csv",
        "b.txt": "ris",
        "c.ris": "ris",
    }
    assert '"log.csv"' in notes and '"README.md"' in notes

    tables, notes = gathered({"post.zip": zipped(LETTERS | {"index.csv": CSV})})
    assert list(tables) == ["post.zip"] and '"index.csv". A table among documents' in notes
    assert list(gathered(LETTERS | {"a.csv": CSV})[0]) == ["a.csv", "a.pdf and 3 more"]
    with pytest.raises(UserError, match="100 tables"):
        gathered({"a.zip": zipped({f"{n}.csv": CSV for n in range(MAX_TABLES + 1)})})
    with pytest.raises(UserError, match="zip is empty"):
        gathered({"a.zip": zipped({})})


@pytest.mark.parametrize("content", [RIS, CSV, "id\ttext\n1\tLate\n", "__label__a Late\n"])
def test_text_files_that_are_tables_stay_tables(gathered, content):
    assert list(gathered({"a.txt": content, "b.txt": content})[0]) == ["a.txt", "b.txt"]
