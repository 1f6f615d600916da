import io
import random

import numpy as np
import pytest

from halver.archives import archive
from halver.archives.unarchive import unarchive
from halver.documents import copies
from halver.errors import UserError
from halver.learning.text_model import TextModel
from halver.projects import questions
from halver.results import text_models
from halver.selection import hint_column
from halver.store.classes import Classes
from halver.store.projects import Role
from tests.support.web import words

on_sqlite = pytest.mark.backend("sqlite")

SIZE = 400
SUBJECTS = np.arange(SIZE) % 8
TRUTH = SUBJECTS < 3
"""The yes spans three subjects, so that one example of it cannot be enough."""
_RNG = random.Random(0)
_WORDS = [["".join(_RNG.choices("bcdfgklmnprtaeiou", k=7)) for _ in range(20)] for _ in range(9)]
TEXTS = [" ".join(_RNG.sample(_WORDS[n], 5) + _RNG.sample(_WORDS[8], 5)) for n in SUBJECTS]
GOOD = ["Yes" if is_yes != (n % 11 == 0) else "No" for n, is_yes in enumerate(TRUTH)]


def hinted(study, cells, **settings):
    rows = zip(range(SIZE), TEXTS, [*cells, *[""] * SIZE], strict=False)
    study.add_rows([("id", "text", "guess"), *rows])
    study.configure(hint_column="guess", **settings)
    return study


def label(study, rows):
    for row in rows:
        study.answer(row, bool(TRUTH[row]))


def accuracy(study):
    return np.mean(np.equal([row["label_predicted"] == "1" for row in study.export()], TRUTH))


@pytest.mark.parametrize("count", [SIZE, 100])
def test_hints_save_labels_and_are_none(study, count):
    hinted(study, GOOD[:count])
    assert TRUTH[study.next()]
    label(study, [1, 4])
    assert accuracy(study) > 0.9
    assert sum(map(bool, study.labels())) == 2

    scores = [row["label_score"] for row in study.export()]
    stored = text_models.of_question(study.workspace, study.question).to_bytes()
    assert TextModel.load(io.BytesIO(stored)).predict(TEXTS).scores == pytest.approx(
        scores, abs=1e-4
    )
    study.configure(hint_column="")
    assert accuracy(study) < 0.85


@on_sqlite
def test_answers_overrule_reversed_hints(study):
    hinted(study, ["No" if each == "Yes" else "Yes" for each in GOOD])
    label(study, [1, 2, 4, 5])
    assert accuracy(study) > 0.9


@on_sqlite
def test_shuffled_hints_change_nothing(study):
    label(hinted(study, random.Random(1).sample(GOOD, SIZE)), range(8))
    scores = [row["label_score"] for row in study.export()]
    study.configure(hint_column="")
    assert [row["label_score"] for row in study.export()] == pytest.approx(scores, abs=1e-6)


@on_sqlite
def test_hints_for_many_classes(study):
    names = ["Sport", "World news", "Science"]
    hinted(study, [names[n % 3].lower() for n in SUBJECTS], classes=names)
    for row, value in enumerate(study.question.classes.names):
        study.answer(row, value)
    assert [row["label_predicted"] for row in study.export()] == [names[n % 3] for n in SUBJECTS]


@on_sqlite
@pytest.mark.parametrize(
    ("cells", "names", "expected"),
    [
        ("Yes.|no|TRUE|**No**, it is not|unsure||ja", "Yes|No", [1, 0, 1, 0, None, None, 1]),
        ("0.9|0,25|80%|1e-2|-2|nan", "Yes|No", [0.9, 0.25, 0.8, 0.01, -2, None]),
        ("LABEL_1|__label__0|Answer: yes|['no']", "Yes|No", [1, 0, 1, 0]),
        ('{"label": "NEGATIVE", "score": 0.9}|{"Yes": 0.7, "No": 0.3}|1', "Yes|No", [0, 0.7, 1]),
        ("1|0|-1", "Yes|No", [1, 0, None]),
        ("x||x|", "Yes|No", [1, 0, 1, 0]),
        ("ham|spam|Ham|", "Yes|No", [0, 1, 0, None]),
        ("ham|spam|eggs|yes|no", "Yes|No", [None, None, None, 1, 0]),
        ("sport|other|sport", "Sport|Not sport", [1, 0, 1]),
        ("yes|excluded|Include", "Exclude|Include", [0, 1, 0]),
        (
            'sci_tech|["A", "b"]|{"a": 0.2, "B": 0.8}|d|B: since',
            "A|B|Sci-Tech",
            [[0, 0, 1], [1, 1, 0], [0.2, 0.8, 0], None, [0, 1, 0]],
        ),
    ],
)
def test_spellings(study, cells, names, expected):
    rows = zip(TEXTS, cells.split("|"), strict=False)
    study.add_rows([("text", "guess"), *rows], text=["text"])
    with study.database.read() as session:
        table = hint_column.read(session, study.project, "guess", Classes(names.split("|")))
    assert table.rows.tolist() == [n for n, each in enumerate(expected) if each is not None]
    assert table.values.squeeze().tolist() == [each for each in expected if each is not None]


@on_sqlite
def test_a_column_that_cannot_serve_is_refused(study):
    rows = [(n, text, f"note {n % 5}", GOOD[n]) for n, text in enumerate(TEXTS)]
    study.add_rows([("id", "text", "note", "guess"), *rows])
    copies.show_columns(study.workspace, study.project.id, ["guess"])
    for column, why in [
        ("gone", "no column"),
        ("note", "no rows apart"),
        ("text", "Annotators see"),
    ]:
        with pytest.raises(UserError, match=why):
            study.configure(hint_column=column)
    with pytest.raises(UserError, match="Annotators see"):
        study.configure(hint_column="guess")


@on_sqlite
def test_annotators_never_see_hints(study, web):
    label(hinted(study, GOOD), [1, 4])
    with pytest.raises(UserError, match="holds hints"):
        copies.show_columns(study.workspace, study.project.id, ["GUESS"])
    lead, annotator = web.api(), web.api(study.add_user("Ann", Role.ANNOTATOR))
    url = "/projects/news/questions"
    assert [c.get(url).json()[0]["hint_column"] for c in (lead, annotator)] == ["guess", None]

    def marked():
        model = study.workspace.selection.model(study.question)
        return [pull[:2] for text in TEXTS[:16] for pull in model.explain(study.question, text)]

    with_hints = marked()
    assert lead.patch(f"{url}/label", json={"hint_column": None}).json()["hint_column"] is None
    assert marked() == with_hints != []


def test_the_column_is_in_the_settings_the_report_and_the_archive(study, web):
    label(hinted(study, GOOD[:100]), [1, 4])
    label(study, [study.next()])
    browser, here = web.browser(), f"/questions/{study.question.id}"
    assert "Rows read with a hint: 100." in words(browser.get(f"{here}/settings"))
    report = words(browser.get(f"{here}/report"))
    assert "(the column “guess”) guided 1 pick" in report
    assert "They did not count as labels" in report

    packed = io.BytesIO(b"".join(archive.export(study.workspace, study.project).chunks))
    moved = unarchive(study.workspace, packed, study.lead, "moved")
    with study.database.read() as session:
        assert questions.of_project(session, moved)[0].hint_column == "guess"
