import pytest

from halver.formats.readers import open_table
from halver.formats.writers import WRITERS
from halver.results.export import answer_log, exporting
from halver.store.projects import Role
from tests.support.corpus import stories

pytestmark = pytest.mark.backend("sqlite")


@pytest.fixture
def review(study):
    texts = stories(8)
    rows = [(n, text, "mine") for n, text in enumerate([*texts, texts[1]])]
    study.add_rows([("id", "text", "label_note"), *rows], text=["text"])
    study.configure(reasons=["=Too old"])
    study.answer(0, True)
    return study


def test_the_new_columns_come_last_and_only_where_there_are_any(review):
    assert list(review.export(everything=False)[0])[2:] == [
        *["label_note", "halver_id", "label", "halver_duplicate_of"]
    ]
    ann = review.add_user("Ann", Role.ANNOTATOR)
    review.answer(1, False, reason="=Too old", note="See page 3")
    review.answer(1, False, ann, note="Agreed")
    review.answer(8, False, ann, note="On the copy")
    rows = review.export()
    assert list(rows[0])[-4:] == [
        "halver_duplicate_of",
        "label_final",
        "label_reason",
        "label_note",
    ]
    assert (rows[1]["label_note"], rows[1]["label_note_original"]) == ("See page 3\nAgreed", "mine")
    assert [row["label_reason"] for row in rows] == ["", "=Too old", *[""] * 6, "=Too old"]
    assert [row["label_final"] for row in rows] == [
        r["label"] or r["label_predicted"] for r in rows
    ]

    unique = exporting.Scope(unique=True)
    chunks = exporting.export(review.workspace, review.project, "jsonl", False, unique).chunks
    assert rb"Agreed\nOn the copy" in b"".join(chunks)
    log = b"".join(answer_log.export(review.workspace, review.project, "jsonl").chunks)
    assert log.count(b"=Too old") == 1


@pytest.mark.parametrize("file_format", WRITERS)
def test_every_format_has_them_and_can_be_added_to_its_project_again(review, file_format):
    review.answer(1, False, reason="=Too old", note="A long note, " * 30)
    before, path = review.export(), review.folder / f"again.{file_format}"
    chunks = exporting.export(review.workspace, review.project, file_format, True).chunks
    path.write_bytes(b"".join(chunks))
    assert {"label_reason", "label_note", "label_final"} <= {*open_table(path, path.name).columns}
    review.add_file(path)
    assert review.export() == before
