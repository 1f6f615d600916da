"""The preview's choices: as the user sent them, and as the page shows them."""

import hashlib
from collections import Counter
from dataclasses import replace
from typing import Any

from starlette.datastructures import FormData

from halver.errors import UserError
from halver.exchange.columns import ColumnChoice
from halver.exchange.guessing import is_title
from halver.exchange.options import ReadOptions
from halver.labelling.importing import label_values
from halver.labelling.importing.file_preview import Preview
from halver.labelling.importing.opened import naming
from halver.labelling.importing.plan import LabelPlan, Plan
from halver.labelling.importing.previews import Previews
from halver.store.classes import YES_AND_NO, Classes
from halver.store.projects import Question

_NO_LABEL = "none"


def field(name: str, number: int) -> str:
    """A field's name for one of the files."""
    return f"{name}-{number}" if number else name


class PreviewForm:
    def __init__(self, previews: Previews, sent: FormData, asked: list[Question]) -> None:
        """`asked` is empty for a new project. Reads a file again if the user changed a guess."""
        self._previews, self._sent, self._asked = previews, sent, asked
        self._question = next((q for q in asked if q.key == sent.get("question")), None)
        self._question = self._question or next(iter(asked), None)
        self._classes = self._question.classes if self._question else Classes(YES_AND_NO)
        self.was_read_again = False
        self._files: list[tuple[Preview, ColumnChoice]] = []
        stored = previews.all()
        for number, preview in enumerate(stored):
            with naming(preview.name, len(stored)):
                self._files.append(self._file(number, preview))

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
        return {
            "files": self._files,
            "field": field,
            "asked": self._asked,
            "target": self._question,
            "classes": self._classes,
            "values": values,
            "as_classes": self._as_classes(default=len(values) > 1 and unknown > len(values) / 2),
            "problem": problem,
        }

    def plan(self) -> Plan:
        files = []
        for preview, choice in self._files:
            with naming(preview.name, len(self._files)):
                if not choice.text:
                    raise UserError("Tick at least one column as the text to read.")
                files.append(preview.plan(choice.text, choice.id, choice.label))
        labels = LabelPlan(as_classes=self._as_classes(default=False))
        labels.question = self._question.key if self._question else None
        if not labels.as_classes:
            for text in self._label_counts():
                if not (value := self._class_of(text)):
                    raise UserError(f"Say what the label “{text}” means.")
                # Of two classes, the value is the surer name: a class may be called "0".
                labels.meanings[text] = "" if value == _NO_LABEL else self._classes.exported(value)
        return Plan(files=files, labels=labels)

    def _file(self, number: int, preview: Preview) -> tuple[Preview, ColumnChoice]:
        if not self._sent:
            return preview, preview.chosen
        kept = {}
        for guess in preview.guesses:
            kept[guess.option] = str(self._sent.get(field(guess.option, number), guess.value))
            if kept[guess.option] != guess.value:  # the later guesses rested on this one
                self.was_read_again = True
                preview = self._previews.read(number, ReadOptions.from_form(kept))
                return preview, preview.chosen
        id_column, label_column = (
            str(self._sent.get(field(name, number), "")) or None
            for name in ("id_column", "label_column")
        )
        text = list(map(str, self._sent.getlist(field("text", number))))
        # A title goes above its abstract, wherever the file has it.
        text.sort(key=lambda column: not is_title(column))
        return preview, replace(preview.chosen, text=text, id=id_column, label=label_column)

    def _label_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for number, (_, choice) in enumerate(self._files):
            if choice.label:
                counts += self._previews.label_counts(number, choice.label)
        return counts

    def _class_of(self, text: str) -> str | None:
        sent = self._sent.get(_field_of(text))
        is_for_these_classes = not self._question or self._sent.get("drawn_for") in (
            None,
            self._question.key,
        )
        if is_for_these_classes and (sent == _NO_LABEL or sent in self._classes.names):
            return str(sent)
        return label_values.usual_value(text, self._classes)

    def _as_classes(self, default: bool) -> bool:
        sent = self._sent.get("labels_are")
        return not self._asked and (default if sent is None else sent == "classes")


def _field_of(text: str) -> str:
    """By a hash, since a form does not carry every character back as it was."""
    return "meaning-" + hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
