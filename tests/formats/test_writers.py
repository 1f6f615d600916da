import csv
import io
import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from halver.formats.formulas import defuse, restore
from halver.formats.names import tidy_name
from halver.formats.table import ExportTable, NestedRow
from halver.formats.writers import WRITERS

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)

awkward = st.text("=+-@'\", ;|\t\r\n\0\x85\u2028\ufeff1.ae", max_size=8)
texts = awkward | st.text(max_size=20) | st.sampled_from(["id", "text", "title;text"])
excel_codes = st.lists(st.sampled_from(["_x0041", "_x005F", "_", "\r", " ", "<"])).map("".join)
names = st.lists(texts.map(tidy_name).filter(bool), min_size=1, max_size=4, unique=True)
json_values = st.recursive(
    texts | st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def exports(draw, cells):
    uploaded = [name for name in draw(names) if name != "halver_id"]
    row = st.lists(cells, min_size=len(uploaded), max_size=len(uploaded))
    rows = draw(st.lists(row, min_size=1, max_size=4))
    return [[*uploaded, "halver_id"], *([*cells, f"h{n}"] for n, cells in enumerate(rows))]


@quick
@given(table=exports(texts))
def test_any_table_survives_csv(values, written, table):
    assert values(written("csv", table)) == table


@quick
@given(table=exports(json_values))
def test_any_table_survives_json_lines(opened, written, table):
    """Objects are read as dotted columns, and written whole again."""
    data = written("jsonl", table)
    read = opened(data, "a.jsonl")
    rows = [NestedRow(map(row.cells.get, read.columns), row.nesting) for row in read.rows()]
    records = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    for lines in (data, written("jsonl", [read.columns, *rows])):
        found = [json.loads(line) for line in lines.decode().splitlines()]
        assert json.dumps(found, sort_keys=True) == json.dumps(records, sort_keys=True)


@quick
@given(table=exports(texts | excel_codes))
def test_any_table_survives_excel(values, written, table):
    assert values(written("xlsx", table), "a.xlsx") == table


def test_formula_rule_is_reversible_for_every_short_cell():
    for length in range(6):
        for cell in map("".join, itertools.product("'=- \t1a", repeat=length)):
            assert restore(defuse(cell)) == cell


@pytest.mark.parametrize("cell", ["=A1", "+1 day", "-", "@ann", " =A1", "\tx", "'=A1", "-1+1"])
def test_formula_gets_an_apostrophe_in_header_and_cell(written, cell):
    text = written("csv", [[cell], [cell]]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [[f"'{cell}"], [f"'{cell}"]]


def test_csv_leaves_numbers_and_words_alone(written):
    table = [list("abcdefgh"), [-0.25, "-1e-05", "+44", "'tis", None, True, ["é"], "x\ud83d"]]
    assert written("csv", table).decode() == (
        '\ufeffa,b,c,d,e,f,g,h\r\n-0.25,-1e-05,+44,\'tis,,true,"[""é""]",x\ufffd\r\n'
    )


def test_apostrophes_stay_in_a_file_that_is_no_export(values):
    assert values("id,text\n1,'=A1\n")[1] == ["1", "'=A1"]


def test_json_lines_keep_a_lone_surrogate(written):
    assert written("jsonl", [["a"], ["é\ud83d"]]).decode() == '{"a": "é\\ud83d"}\n'


@pytest.mark.parametrize("extension", ["csv", "jsonl", "ris"])
def test_rows_are_streamed_in_chunks(extension):
    chunks = WRITERS[extension].write(ExportTable(["text"], itertools.repeat(["some words"])))
    assert 10_000 < len(next(chunks)) < 100_000
