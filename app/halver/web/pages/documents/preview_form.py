"""The preview's choices: as the user sent them, and as the page shows them."""

import hashlib
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from starlette.datastructures import FormData

from halver.dates import DateOrder
from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice
from halver.formats.columns.guessing import is_title
from halver.formats.columns.text import shown_text
from halver.formats.options import ReadOptions
from halver.formats.readers import FORMATS
from halver.formats.references.fields import Reference, holds_references, reference_of
from halver.formats.vocabulary import EXPORT_ID
from halver.importing import label_values
from halver.importing.file_preview import Preview
from halver.importing.opened import naming
from halver.importing.plan import ImportPlan, KnownIds, LabelPlan
from halver.importing.previews import Previews
from halver.learning.goals import FIND_ALL
from halver.projects.questions import QuestionSettings
from halver.store.classes import YES_AND_NO, Classes
from halver.store.projects import Question
from halver.web.stale_forms import digest

_NO_LABEL = "none"
_REVIEW, _CLASSES, _YES_NO = "review", "classes", "yes-no"
_FIRST_ROWS = 4
_TO_TRY = ("format", "separator", "encoding", "header_line")


def field(name: str, number: int) -> str:
    """A field's name for one of the files."""
    return f"{name}-{number}" if number else name


def wants_themes(sent: FormData) -> bool:
    return sent.get("purpose") == _CLASSES and "classes_unknown" in sent


class PreviewForm:
    def __init__(self, previews: Previews, sent: FormData, asked: list[Question]) -> None:
        """`asked` is empty for a new project. Reads a file again if the user changed a guess."""
        self._previews, self._sent, self._asked = previews, sent, asked
        self.was_read_again = False
        self._files: list[tuple[Preview, ColumnChoice]] = []
        stored = previews.all()
        for number, preview in enumerate(stored):
            with naming(preview.name, len(stored)):
                self._files.append(self._file(number, preview))
        for preview, _ in self._files if sent else ():  # this needs no new reading
            preview.options = replace(preview.options, markup="keep" if "markup" in sent else None)
        # An export's label column is named after the question that it answers.
        self._export_label = next((c.label for _, c in self._files if c.id == EXPORT_ID), None)
        is_new_choice = self._export_label and self._export_label != sent.get("drawn_column")
        keys = [self._export_label] * bool(is_new_choice) + [sent.get("question")]
        named = [question for key in keys for question in asked if question.key == key]
        self._question = next(iter(named or asked), None)
        self._left_out = [n for n in range(len(stored)) if field("left_out", n) in sent]
        self._used = {n: f for n, f in enumerate(self._files) if n not in self._left_out}
        are_references = any(holds_references(preview.columns) for preview in stored)
        self._purpose = str(
            sent.get("purpose") or (_REVIEW if are_references and not sent else _YES_NO)
        )
        names = self._class_names()
        self._classes = Classes(names if len(names) > 1 else YES_AND_NO)
        self._classes = self._question.classes if self._question else self._classes

    def shown(self) -> dict[str, Any]:
        counts, problem = Counter[str](), ""
        try:
            counts = self._label_counts()
        except UserError as error:
            problem = str(error)
        values = [
            {"text": text, "count": count, "field": _field_of(text), "chosen": self._class_of(text)}
            for text, count in counts.most_common()
        ]
        unknown = sum(not value["chosen"] for value in values)
        as_classes = self._as_classes(default=len(values) > 1 and unknown > len(values) / 2)
        notes = defaultdict(list)
        for preview, _ in self._used.values():
            for note in preview.notes:
                notes[note].append(preview.name)
        not_kept = self._previews.left_out()
        return {
            "files": self._files,
            "field": field,
            "formats": {name: words for name, words in FORMATS.items() if name != "zip"},
            "sent": self._sent,
            "purpose": self._purpose,
            "left_out": self._left_out,
            "doubts": [_doubt(*file) for file in self._files],
            "notes": {note: names for note, names in notes.items() if note not in not_kept},
            "not_kept": not_kept,
            "first_rows": self._first_rows(),
            "date_questions": [
                (preview.name, column, example, _date_field(number, column))
                for number, (preview, _) in self._used.items()
                for column, example in preview.open_dates.items()
            ],
            "drawn_for": self._drawn_for(),
            "known_ids": list(map(self._known_ids, range(len(self._files)))),
            "export_label": self._export_label,
            "asked": self._asked,
            "target": self._question,
            "classes": self._classes,
            "values": values,
            "as_classes": as_classes,
            "two_classes": self._two_classes(counts) if as_classes else {},
            "problem": problem,
        }

    def plan(self) -> ImportPlan:
        if not self._used:
            raise UserError("Every file is left out, so there is nothing to add.")
        files = []
        for number, (preview, choice) in self._used.items():
            with naming(preview.name, len(self._files)):
                rule = self._known_ids(number)
                if not (choice.text or preview.problem) and rule is not KnownIds.OVERWRITE:
                    raise UserError("Tick at least one column as the text to read.")
                files.append(preview.plan(choice.text, choice.id, choice.label, rule))
                for column in preview.open_dates:
                    if (order := self._sent.get(_date_field(number, column))) in list(DateOrder):
                        files[-1].date_orders[column] = DateOrder(str(order))
        labels = LabelPlan(as_classes=self._as_classes(default=False))
        labels.question = self._question.key if self._question else None
        if labels.as_classes:
            labels.yes_value = self._chosen_yes(self._label_counts())
        else:
            for text in self._label_counts():
                if not (value := self._class_of(text)):
                    raise UserError(f"Say what the label “{text}” means.")
                labels.meanings[text] = "" if value == _NO_LABEL else self._written(value)
        review = str(self._sent.get("review")) if self._sent.get("search") == "new" else None
        return ImportPlan(
            files=files, labels=labels, left_out=self._left_out, updates_review=review
        )

    def question(self) -> QuestionSettings:
        """For a new project."""
        names, has_labels = self._class_names(), bool(self._label_counts())
        if has_labels and self._as_classes(default=False):
            names = []  # the import makes them
        elif self._purpose == _CLASSES and not wants_themes(self._sent) and len(names) < 2:
            raise UserError("Type two classes or more, or tick “I don’t know the classes yet”.")
        goal = FIND_ALL if self._purpose == _REVIEW else None
        prompt = str(self._sent.get("prompt", ""))
        return QuestionSettings(prompt=prompt, goal=goal, classes=names or None)

    def _class_names(self) -> list[str]:
        if self._purpose != _CLASSES or wants_themes(self._sent):
            return ["Include", "Exclude"] if self._purpose == _REVIEW else []
        typed = str(self._sent.get("classes", "")).strip()
        names = typed.splitlines() if "\n" in typed else re.split("[,;]", typed)
        return [name.strip() for name in names if name.strip()]

    def _written(self, value: str) -> str:
        """Of two stored classes, the value is the surer name: a class may be called "0"."""
        return self._classes.exported(value) if self._question else self._classes.names[value]

    def _first_rows(self) -> list[tuple[str, str, Reference | None]]:
        """The file's name, the text and the citation of a few rows, from each file in turn."""
        by_file = [
            [
                (
                    preview.name,
                    shown_text(row, choice.text, preview.options.keeps_markup),
                    reference_of(row) if holds_references(row) else None,
                )
                for row in preview.rows
            ]
            for preview, choice in self._used.values()
        ]
        return list(islice(filter(None, chain(*zip_longest(*by_file))), _FIRST_ROWS))

    def _drawn_for(self) -> str:
        """The labels' meanings were chosen among these classes, and hold for no others."""
        return digest([self._question and self._question.key, self._classes.names])

    def _file(self, number: int, preview: Preview) -> tuple[Preview, ColumnChoice]:
        if not self._sent:
            # In the project's own export, the labels' column is no guess.
            keys = (q.key for q in self._asked if preview.chosen.id == EXPORT_ID)
            label = next((key for key in keys if key in preview.columns), preview.offered_label)
            return preview, replace(preview.chosen, label=label)
        if preview.problem:
            return self._tried_again(number, preview)
        id_column, label_column = (
            str(self._sent.get(field(name, number), "")) or None
            for name in ("id_column", "label_column")
        )
        text = list(map(str, self._sent.getlist(field("text", number))))
        # A title goes above its abstract, wherever the file has it.
        text.sort(key=lambda column: not is_title(column))
        choice, kept = ColumnChoice(text, id_column, label_column), {}
        for guess in preview.guesses:
            kept[guess.option] = str(self._sent.get(field(guess.option, number), guess.value))
            if kept[guess.option] != guess.value:  # the later guesses rested on this one
                options, only_letters = ReadOptions.from_form(kept), guess.option == "encoding"
                if only_letters:
                    options = replace(preview.options, encoding=options.encoding)
                self.was_read_again = True
                again = self._previews.read(number, options)
                if guess.option == "split":  # the parts have other ids than the files
                    choice = replace(again.chosen, label=choice.label)
                return again, _carried_over(choice, preview, again, by_place=only_letters)
        return preview, choice

    def _tried_again(self, number: int, preview: Preview) -> tuple[Preview, ColumnChoice]:
        given = {name: str(self._sent.get(field(f"try_{name}", number), "")) for name in _TO_TRY}
        if (options := ReadOptions.from_form(given)) != preview.options:
            self.was_read_again = True
            preview = self._previews.attempt(number, options)
        return preview, replace(preview.chosen, label=preview.offered_label)

    def _known_ids(self, number: int) -> KnownIds | None:
        """None where there are no ids to compare."""
        if not (self._asked and (id_column := self._files[number][1].id)):
            return None
        sent = self._sent.get(field("known_ids", number))
        default = KnownIds.UPDATE if id_column == EXPORT_ID else KnownIds.ADD
        return next((rule for rule in KnownIds if rule == sent), default)

    def _label_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for number, (_, choice) in self._used.items():
            if choice.label:
                counts += self._previews.label_counts(number, choice.label)
        return counts

    def _class_of(self, text: str) -> str | None:
        sent = self._sent.get(_field_of(text))
        is_for_these_classes = self._sent.get("drawn_for") in (None, self._drawn_for())
        if is_for_these_classes and (sent == _NO_LABEL or sent in self._classes.names):
            return str(sent)
        return label_values.usual_value(text, self._classes)

    def _chosen_yes(self, counts: Counter[str]) -> str | None:
        return next((t for t in counts if _field_of(t) == self._sent.get("yes_value")), None)

    def _two_classes(self, counts: Counter[str]) -> dict[str, str]:
        """If the values make two classes, their names by their fields, the yes first."""
        with suppress(UserError):  # the import names the fault
            plan = LabelPlan(yes_value=self._chosen_yes(counts))
            if len(names := label_values.classes_from(counts, plan)) == 2:
                return {_field_of(name): name for name in names}
        return {}

    def _as_classes(self, default: bool) -> bool:
        sent = self._sent.get("labels_are")
        return not self._asked and (default if sent is None else sent == "classes")


def _carried_over(choice: ColumnChoice, old: Preview, new: Preview, by_place: bool) -> ColumnChoice:
    """The user's columns in a file that was read again. One that has gone is guessed anew."""
    names: dict[str | None, str] = {name: name for name in new.columns}
    if by_place and len(old.columns) == len(new.columns):
        names = dict(zip(old.columns, new.columns, strict=True))
    if not (text := [names[column] for column in choice.text if column in names]):
        return replace(new.chosen, label=names.get(choice.label))
    id_column = choice.id and names.get(choice.id, new.chosen.id)
    return ColumnChoice(text, id_column, names.get(choice.label))


def _doubt(preview: Preview, choice: ColumnChoice) -> str:
    """Why the guessed text deserves a look, if it does."""
    if not choice.text:
        return "No text chosen"
    if choice.text != preview.chosen.text or holds_references(preview.columns):
        return ""
    spaces = {c: sum(row[c].count(" ") for row in preview.rows) for c in preview.columns}
    others = [count for column, count in spaces.items() if column not in choice.text]
    is_close = 2 * max(others, default=0) > max(spaces.get(column, 0) for column in choice.text)
    return "Check the text" if is_close else ""


def _date_field(number: int, column: str) -> str:
    return f"dates-{number}-{digest(column)}"


def _field_of(text: str) -> str:
    """By a hash, since a form does not carry every character back as it was."""
    return "meaning-" + hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
