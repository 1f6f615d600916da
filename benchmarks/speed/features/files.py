"""The files that the calls name. Their texts are real, and the other columns are made up."""

import csv
import json
import random
import textwrap
import zipfile
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache
from html import escape
from pathlib import Path

from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from benchmarks import corpora

Row = dict[str, str]
ROWS_A_FILE = 30
"""So 3,000 rows go with 100 document files."""
_RECORDS_A_PAGE = 100
_PAGES_A_REPORT = 8


@cache
def tweets(folder: Path, size: int) -> list[Row]:
    """`truth` is whether it had a heart. The `tool` and `score` columns are right four in five."""
    rng, rows = random.Random(0), []
    documents = corpora.load(folder, "tweets-emoji").documents
    for number, document in enumerate(documents[:size]):
        truth = document.labels == ["emoji-0"]
        row = {"id": str(number), "text": document.text, "more": documents[-number].text}
        row["truth"] = str(int(truth))
        for twin in "ab":  # the page and the API each read a column that nothing has read before
            guess = truth == (rng.random() < 0.8)
            row[f"source_{twin}"] = f"source {rng.randrange(12)}"
            row[f"day_{twin}"] = str(date(2023, 1, 1) + timedelta(rng.randrange(730)))
            row[f"tool_{twin}"] = "Yes, I think so." if guess else "No"
            row[f"score_{twin}"] = f"{(guess + rng.random()) / 2:.6f}"
        rows.append(row)
    return rows


@cache
def references(folder: Path, size: int) -> list[Row]:
    """Each joins the halves of two real ones, which are too few. Every tenth is a repeat."""
    names = sorted(path.name.split(".")[0] for path in folder.glob("review-*.jsonl.gz"))
    real = [d for name in names for d in corpora.load(folder, name).documents if d.title and d.text]
    rng, rows = random.Random(0), list[Row]()
    for number in range(size):
        a, b = rng.sample(real, 2)
        row = {"title": _halves(a.title, b.title), "abstract": _halves(a.text, b.text)}
        row |= {"authors": f"{rng.choice(a.text.split()).title()}, A.", "doi": f"10.1000/r{number}"}
        row |= {"year": str(rng.randrange(1990, 2025)), "truth": str(int("included" in a.labels))}
        if number % 10 == 9:
            row = rows[number - 5] | {"doi": "", "abstract": rows[number - 5]["abstract"][:-20]}
        rows.append(row | {"id": str(number)})
    return rows


def _halves(first: str, second: str) -> str:
    a, b = (text.translate(dict.fromkeys(b"{}\\")).split() for text in (first, second))
    return " ".join(a[: (len(a) + 1) // 2] + b[len(b) // 2 :])


def write(path: Path, folder: Path, size: int) -> None:
    """What goes into the file or folder depends on its name."""
    stem, ending = path.stem, path.suffix
    if stem in _DOCUMENTS or stem == "mixed":
        posts = [d for d in corpora.load(folder, "reuters21578").documents if len(d.text) > 1500]
        kinds = list(_DOCUMENTS) if stem == "mixed" else [stem]
        for number, post in enumerate(posts[: size // ROWS_A_FILE]):
            kind = kinds[number % len(kinds)]
            file = path / (f"folder {number % 7}" * (stem == "mixed")) / f"{number}.{kind}"
            file.parent.mkdir(parents=True, exist_ok=True)
            _DOCUMENTS[kind](file, " ".join(post.title.split()), post.text)
    elif stem == "reports":
        path.mkdir()
        for row in references(folder, size)[: size // 10 : 10]:
            _pdf(path / f"{row['id']}.pdf", row["title"], row["abstract"], _PAGES_A_REPORT)
    elif stem == "pages":
        path.mkdir()
        records = [{"id": r["id"], "post": {"text": r["text"]}} for r in tweets(folder, size)]
        for at in range(0, size, _RECORDS_A_PAGE):
            page = {"data": records[at : at + _RECORDS_A_PAGE], "meta": {"next": at}}
            (path / f"{at}.json").write_text(json.dumps(page))
    elif ending in _CITATIONS:
        around, entry = _CITATIONS[ending]
        quote: Callable[[str], str] = escape if ending == ".xml" else str
        rows = [{k: quote(v) for k, v in row.items()} for row in references(folder, size)]
        path.write_text(around % "".join(entry % row for row in rows), "utf-8")
    else:
        rows = (references if stem.startswith("search") else tweets)(folder, size)
        cut = size * 9 // 10
        _table(path, {"1": rows[:cut], "2": rows[cut:]}.get(stem[-1], rows))


def _table(path: Path, rows: Sequence[Row]) -> None:
    if path.suffix == ".parquet":
        columns = {name: Array([row[name] for row in rows], DataType.string()) for name in rows[0]}
        write_parquet(Table.from_pydict(dict(columns)), path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _pdf(path: Path, title: str, text: str, pages: int = 2) -> None:
    lines = [*textwrap.wrap(title, 90), "", *textwrap.wrap(text, 90)][:50]
    shown = "".join(f"<{line.encode('ascii', 'replace').hex()}>'" for line in lines)
    stream = f"BT /F 11 Tf 14 TL 50 780 Td {shown} ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{4 + page} 0 R" for page in range(pages))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {pages}/Kids[{kids}]>>"]
    objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents 3 0 R>>"
    body = (f"{n} 0 obj {each} endobj\n" for n, each in enumerate(objects + [page] * pages, 1))
    path.write_text(f"%PDF-1.4\n{''.join(body)}trailer<</Root 1 0 R>>\n%%EOF")


def _word(path: Path, title: str, text: str) -> None:
    lines = escape(f"{title}\n{text}").splitlines()
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)


def _mail(path: Path, title: str, text: str) -> None:
    people = "From: Ann <ann@example.org>\nTo: desk@example.org"
    path.write_text(f"{people}\nDate: Mon, 04 Mar 2024 10:00:00 +0100\nSubject: {title}\n\n{text}")


def _web_page(path: Path, title: str, text: str) -> None:
    body = "".join(f"<p>{line}</p>" for line in escape(text).splitlines())
    path.write_text(
        f"<html><title>{escape(title)}</title><nav>Home</nav><main>{body}</main></html>"
    )


_DOCUMENTS: dict[str, Callable[[Path, str, str], None]]
_DOCUMENTS = {"pdf": _pdf, "docx": _word, "eml": _mail, "html": _web_page}
_CITATIONS = {
    ".bib": (
        "%s",
        "@article{r%(id)s,\n title={%(title)s},\n abstract={%(abstract)s},\n"
        " author={%(authors)s},\n year={%(year)s},\n doi={%(doi)s}\n}\n",
    ),
    ".xml": (
        "<xml><records>%s</records></xml>",
        "<record><contributors><authors><author>%(authors)s</author></authors></contributors>"
        "<titles><title>%(title)s</title></titles><dates><year>%(year)s</year></dates>"
        "<electronic-resource-num>%(doi)s</electronic-resource-num>"
        "<abstract>%(abstract)s</abstract></record>",
    ),
}
