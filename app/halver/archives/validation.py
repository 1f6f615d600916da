"""Validates an archive's rows beyond their types. Anyone may have written the file."""

import json
from hashlib import sha256

from halver.annotation import highlights, reasons
from halver.archives import tables
from halver.archives.audit_validation import AuditValidator
from halver.archives.values import Row, require
from halver.dates import DateOrder
from halver.errors import UserError
from halver.formats.vocabulary import EXPORT_ID
from halver.importing.first_pass import is_usable_id
from halver.importing.plan import FilePlan
from halver.learning.goals import DEFAULT_GOAL, GOALS
from halver.learning.stopping.recall import TRUSTS
from halver.learning.strategies import STRATEGIES
from halver.projects import questions
from halver.projects.class_changes import MOST_CLASSES
from halver.results.stopping.pick_history import PickConditions
from halver.results.targets import TargetSettings
from halver.store import filters
from halver.store.answers import Kind, LabelState
from halver.store.classes import Classes
from halver.typed_text import is_storable

_KINDS_WITH_CLASS = (Kind.LABEL, Kind.DECISION, Kind.BATCH)
_STATES_WITH_CLASS = (LabelState.SETTLED, LabelState.WAITING)


class ArchiveValidator:
    """Sees the rows in order, with the archive's own ids. Raises `ValueError`."""

    def __init__(self, project: Row, version: int) -> None:
        self._version = version
        self._size, self._columns = project["document_count"], project["columns"]
        self._shown = project["shown_columns"]
        self._questions: dict[int, tuple[Classes, int]] = {}
        self._export_columns = {EXPORT_ID}
        self._follows: dict[str, str | None] = {}
        self._asks_any = False
        self._documents = self._in_files = 0
        self._audits = AuditValidator(self._size)

    def check(self, table_name: str, row: Row) -> None:
        for name, value in row.items():
            if name.endswith("position") and isinstance(value, int):
                require(0 <= value < self._size, "there is no such document")
        match table_name:
            case "documents":
                require(row["position"] == self._documents, "it is out of order")
                require(is_usable_id(row["halver_id"]), "its id cannot be used")
                self._documents += 1
            case "source_files":
                require(row["position"] == self._in_files and row["size"] > 0, "it leaves a gap")
                self._in_files += row["size"]
                require({*row["date_orders"].values()} <= {*DateOrder}, "its dates are not valid")
                if row["plan"]:
                    FilePlan.model_validate(row["plan"])
            case "imports":
                require(row["state"] in tables.ENDED, "the import has not ended")
            case "questions":
                self._question(row)
            case "answers" | "votes" | "labels":
                self._answer(row)
            case "targets":
                TargetSettings(threshold=row["threshold"], recall=row["recall"])
                require(row["trust"] in TRUSTS, "its trust is unknown")
            case "audits":
                self._audits.audit(row, self._classes_of(row))
            case "audit_draws":
                self._audits.draw(row)
            case "full_texts":
                content = row["content"]
                is_whole = row["content_hash"] == (content and sha256(content).hexdigest())
                require(is_whole and bool(content) == bool(row["file_name"]), "its file is damaged")
            case "reading_starts":
                self._classes_of(row)
                self._pick_conditions(row["conditions"])

    def is_whole(self) -> bool:
        has_rows = 0 < self._size == self._documents == self._in_files
        columns = set(self._columns)
        has_columns = len(columns) == len(self._columns) and set(self._shown) <= columns
        has_questions = self._asks_any and set(self._follows.values()) <= {None, *self._follows}
        return has_rows and has_columns and has_questions and self._audits.are_whole()

    def _question(self, row: Row) -> None:
        columns = questions.export_columns(row["key"])
        require(row["key"].replace("-", "_").replace("_", "a").isalnum(), "its key is not valid")
        require(self._export_columns.isdisjoint(columns), "its key is taken")
        require(row["goal"] in GOALS, "its goal is unknown")
        require(row["strategy"] in STRATEGIES, "its strategy is unknown")
        classes = _checked_classes(row)
        questions.QuestionSettings(answers_needed=row["answers_needed"], overlap=row["overlap"])
        hidden = set(self._columns) - set(self._shown)
        require(row["hint_column"] in {None, *hidden}, "its hint column is not valid")
        row["row_filter"] = self._filter(row["row_filter"])
        _clean_reasons_and_words(row)
        self._export_columns.update(columns)
        earlier = self._follows[row["key"]] = row["follows"]
        while earlier is not None:
            require(earlier != row["key"], "it follows itself")
            earlier = self._follows.get(earlier)
        self._asks_any |= not (row["hidden"] or row["deleted_at"])
        self._questions[row["id"]] = classes, row["revision"]

    def _pick_conditions(self, text: str) -> None:
        given = json.loads(text)
        if self._version == 1:  # a list, which is rewritten once it is in the database
            require(isinstance(given, list) and len(given) == 5, "its conditions are not valid")
            given = dict(
                zip(("document_count", "row_filter", "goal", "class_count"), given, strict=False)
            )
        conditions = PickConditions.model_validate(given)
        require(conditions.strategy in (None, *STRATEGIES), "its strategy is unknown")
        require(conditions.trust in (None, *TRUSTS), "its trust is unknown")
        require(
            self._filter(conditions.row_filter) == conditions.row_filter, "its filter is not valid"
        )

    def _filter(self, conditions: filters.Conditions) -> list[dict[str, str]]:
        try:
            return filters.checked(conditions, self._columns)
        except UserError:
            raise ValueError("its filter is not valid") from None

    def _answer(self, row: Row) -> None:
        classes = self._classes_of(row)
        has_class = row.get("kind") in _KINDS_WITH_CLASS or row.get("state") in _STATES_WITH_CLASS
        known = [*classes.names, *(classes.former if "id" in row else ())]  # only the log has ids
        is_known = row["value"] in known or (row["value"] is None and not has_class)
        require(is_known, "there is no such class")

    def _classes_of(self, row: Row) -> Classes:
        """Those of the row's question, which it must not be ahead of."""
        require(row["question_id"] in self._questions, "its question is missing")
        classes, revision = self._questions[row["question_id"]]
        require(row.get("revision", 0) <= revision, "it is newer than its question")
        return classes


def _checked_classes(row: Row) -> Classes:
    names = row["class_names"]
    most = MOST_CLASSES if row["goal"] == DEFAULT_GOAL else 2
    require(2 <= len(set(names)) == len(names) <= most, "its classes are not valid")
    classes = Classes(names, row["class_values"], row["former_classes"])
    values = list(classes.names)
    for value, former in reversed(classes.former.items()):  # each went into one that was left
        is_sound = value not in values and former["into"] in (None, *values)
        require(is_sound and is_storable(former["name"]), "its former classes are not valid")
        values.append(value)
    numbers = [int(value) for value in values]
    in_range = range(row["next_class_value"] or len(names))
    require(
        [str(number) for number in numbers if number in in_range] == values
        and len(classes) == len(names)
        and (classes.are_two or (row["goal"] == DEFAULT_GOAL and numbers != [0, 1])),
        "its classes' values are not valid",
    )
    return classes


def _clean_reasons_and_words(row: Row) -> None:
    try:
        row["reasons"] = reasons.cleaned(row["reasons"])
        named = row["reason_names"]
        require(
            all(value.isdecimal() and is_storable(name) for value, name in named.items())
            and set(row["reasons"]) <= set(named.values()),
            "its reasons or highlighted words are not valid",
        )
        for name in ("words_for", "words_against"):
            row[name] = highlights.cleaned(row[name])
    except UserError:
        raise ValueError("its reasons or highlighted words are not valid") from None
