"""The columns that one person may filter and sort by, under the names that the export has."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from sqlalchemy.orm import Session

from halver.accounts import access
from halver.errors import ConflictError, UserError
from halver.formats.vocabulary import EXPORT_DUPLICATE_OF, EXPORT_ID
from halver.learning.arrays import Flags
from halver.projects import questions
from halver.results.audits import findings
from halver.results.predictions import Verdicts
from halver.results.suspected_errors import held_out_verdicts
from halver.results.table.answer_columns import AnswerColumns
from halver.results.table.names import OF_CLASSES, OF_MODEL, OWN, ColumnNames
from halver.selection.corpus import ProjectCorpus
from halver.store import documents, filters
from halver.store.answers import Kind
from halver.store.audits import open_audit
from halver.store.columns import row_sets
from halver.store.columns.column import ColumnValues, NumberValues
from halver.store.columns.values import IDS, values_of
from halver.store.filters import Conditions
from halver.store.people import User
from halver.store.projects import Project, Question, Role
from halver.workspace import Workspace


class TableColumns(ColumnNames):
    """Each is worked out when it is first asked for. Use one for a single request."""

    def __init__(
        self,
        workspace: Workspace,
        session: Session,
        project: Project,
        user: User | None = None,
        patience: float | None = None,
        being_limited: Question | None = None,
    ) -> None:
        """To a `user`, an open audit is blind. Without one, all is as in the full export."""
        is_lead = user is None or access.role_in(session, user, project) is Role.LEAD
        asked = (questions.of_project if is_lead else questions.asked)(session, project)
        super().__init__(project, asked, is_lead, user is not None)
        self.workspace, self.session, self.user = workspace, session, user
        self.patience, self._being_limited = patience, being_limited
        self._made: dict[object, ColumnValues] = {}
        self._verdicts: dict[int, Verdicts] = {}

    def __getitem__(self, name: str) -> ColumnValues:
        if name in self.results:
            return self.of(*self.results[name])
        session, project = self.session, self.project
        if name != EXPORT_DUPLICATE_OF:
            return values_of(session, project, self.uploaded.get(name, IDS))
        ids = self[EXPORT_ID]
        originals = {copy: ids.at(original) for copy, original in self.copies.items()}
        return ColumnValues.from_sparse(originals, project.document_count)

    def of(self, question: Question, ending: str) -> ColumnValues:
        if (key := (question.id, ending)) not in self._made:
            self._made[key] = self._result(question, ending)
        return self._made[key]

    @cached_property
    def copies(self) -> dict[int, int]:
        return documents.copies(self.session, self.project)

    def corpus(self) -> ProjectCorpus:
        return self.workspace.selection.model(self.questions[0], self.patience is None).corpus

    def verdicts(self, question: Question) -> Verdicts:
        if question.id not in self._verdicts:
            findings.up_to_date(self.workspace, question)  # an answered sample is hidden no more
            past_limit = self._being_limited is not None and self._being_limited.id == question.id
            self._verdicts[question.id] = Verdicts(
                self.workspace, question, self.user is not None, self.patience, past_limit
            )
        return self._verdicts[question.id]

    @property
    def are_behind(self) -> bool:
        """Whether any verdicts so far were an earlier model's."""
        return any(each.are_behind for each in self._verdicts.values())

    def parsed(self, written: Sequence[str]) -> list[dict[str, str]]:
        return self.checked(filters.parsed(written, self.names))

    def checked(self, conditions: Conditions) -> list[dict[str, str]]:
        """With each class spelled as in exports."""
        found = filters.checked(conditions, self.names)
        for each in found:
            question, ending = self.results.get(each["column"], (None, None))
            is_kind = ending == "_mine" and each["value"] in (Kind.SKIP, Kind.UNSURE)
            names_class = ending in OF_CLASSES and each["test"] in ("=", "!=") and not is_kind
            if question and names_class and each["value"]:
                each["value"] = question.classes.exported(self.class_of(question, each["value"]))
        return found

    def class_of(self, question: Question, written: str) -> str:
        """The value of the class with this name or value."""
        classes = question.classes
        if value := classes.value_of(written) or (written if written in classes.names else None):
            return value
        other = next((n for n, was in self.uploaded.items() if was == question.key != n), None)
        advice = f" To filter by the column that you uploaded, write “{other}”." if other else ""
        raise UserError(f"The question “{question.key}” has no class “{written}”.{advice}")

    def meeting(self, conditions: Conditions) -> Flags:
        return filters.meeting(conditions, self.project.document_count, self.__getitem__)

    def pinned(self, conditions: Conditions) -> list[dict[str, str]]:
        """For a limit or an export, which know only the uploaded columns, by their own names."""
        conditions = self.checked(conditions)
        stored = []
        for each in conditions:
            if name := self.uploaded.get(each["column"]):
                stored.append(each | {"column": name})
                continue
            question, ending = self.results.get(each["column"], (None, None))
            is_of_model = self._being_limited and question and ending in OF_MODEL
            if is_of_model and question and open_audit(self.session, question):
                raise ConflictError("That would give the open audit's verdicts away. Finish it.")
            alike = [other for other in conditions if other["column"] == each["column"]]
            stored.append(each | {"rows": row_sets.packed(self.meeting(alike))})
        return stored

    def _result(self, question: Question, ending: str) -> ColumnValues:
        if ending in OF_MODEL:
            return self._of_model(question, ending)
        said = AnswerColumns(self.session, question, self.copies)
        if self.user and ending in OWN:
            return said.own(self.user) if ending == "_mine" else said.own_order(self.user)
        if ending == "_note":
            return said.note(only_of=None if self.is_lead else self.user)
        makers = {"": said.label, "_reason": said.reason, "_people": said.people}
        return (makers | {"_state": said.state, "_batch": said.batch})[ending]()

    def _of_model(self, question: Question, ending: str) -> ColumnValues:
        verdicts = self.verdicts(question)
        if ending == "_score":
            return NumberValues(verdicts.scores.round(8))
        if ending == "_predicted":
            return ColumnValues(verdicts.labels, verdicts.choices)
        labels = self.of(question, "")
        cells = list(dict.fromkeys([*verdicts.labels, *labels.cells]))  # the first is empty
        people, model = (
            np.array([cells.index(cell) for cell in own], np.int32)[codes]
            for own, codes in ((labels.cells, labels.codes), (verdicts.labels, verdicts.choices))
        )
        if ending == "_final":
            return ColumnValues(cells, np.where(people > 0, people, model))
        # The model has learnt each label, so its verdict nearly always repeats it.
        are_both = (people > 0) & (model > 0)
        instead = np.where(are_both & (model != people), model, 0)
        for position, value in held_out_verdicts(self.workspace, question).items():
            cell = question.classes.exported(value)
            if are_both[position] and cell in cells and cell != cells[people[position]]:
                instead[position] = cells.index(cell)
        if ending == "_instead":
            return ColumnValues(cells, instead)
        return ColumnValues(["", "0", "1"], (are_both * (1 + (instead > 0))).astype(np.int32))


def pinned(
    workspace: Workspace,
    project: Project,
    conditions: Conditions | Sequence[str],
    being_limited: Question | None = None,
) -> list[dict[str, str]]:
    """A lead's conditions, as a form or as texts such as `label=1`, for an export or a limit."""
    with workspace.database.read() as session:
        columns = TableColumns(workspace, session, project, being_limited=being_limited)
        written = [each for each in conditions if isinstance(each, str)]
        given = [each for each in conditions if not isinstance(each, str)]
        return columns.pinned([*columns.parsed(written), *given])
