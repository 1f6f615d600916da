import gzip
import tracemalloc
import zipfile

import pytest

from halver.formats import limits

TABLE = [["id", "text"], ["007", "Crème brûlée, twice"]]
RIS = "TY  - JOUR\nTI  - A title\nER  - \n"


@pytest.mark.parametrize("extension", ["csv", "jsonl", "xlsx", "ris"])
def test_packing_changes_nothing(values, written, zipped, extension):
    name, content = f"a.{extension}", written(extension, TABLE)
    plain = values(content, name)
    assert values(gzip.compress(content), f"{name}.GZ") == plain
    assert values(zipped({name: content, f"__MACOSX/._{name}": b"\0"}), "a.zip") == plain


def test_broken_packing_is_refused(refusal, zipped):
    assert "cut short" in refusal(gzip.compress(b"id,text\n1,a\n")[:-9], "a.csv.gz")
    assert "cut short" in refusal(zipped({"a.txt": "One", "b.txt": "Two"})[:-30], "a.zip")
    garbled_name = zipped({"é.txt": "One"}).replace("é".encode(), b"\xff\xff")
    assert "damaged" in refusal(garbled_name, "a.zip")
    assert "unusual method" in refusal(zipped({"a.txt": "One"}, zipfile.ZIP_BZIP2), "a.zip")
    content = b"text\na\n"
    for _ in range(limits.MAX_PACKING_LAYERS + 1):
        content = gzip.compress(content)
    assert "packed more than" in refusal(content, "a.gz")


def test_unpacked_size_and_rows_are_limited(monkeypatch, refusal, zipped):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5_000)
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert "unpacks to more" in refusal(gzip.compress(b"a" * 5_001), "a.txt.gz")
    assert "unpacks to more" in refusal(zipped({"a.txt": "a" * 3_000, "b.txt": "b" * 3_000}), "a")
    assert "10 rows" in refusal("text\n" * 11)
    assert "10 rows" in refusal("[" + '{"text": "a"},' * 11 + "]", "a.json")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_csv_is_never_held_whole(opened, pack):
    content = b"id,text\n" + (b"1," + b"word " * 2_000 + b"\n") * 1_000
    packed = pack(content)
    opened("id,text\n1,Loads the detector.\n")
    tracemalloc.start()
    try:
        assert sum(1 for _ in opened(packed).rows()) == 1_000
        assert tracemalloc.get_traced_memory()[1] < len(content) / 2
    finally:
        tracemalloc.stop()
