"""How right a column of another tool's labels is."""

import numpy as np
from pydantic import BaseModel, Field

from halver.errors import UserError
from halver.learning.estimates.audit import grading
from halver.learning.estimates.audit.groups import NO_CLASS
from halver.results.audits import column_labels, population
from halver.results.audits.findings import Estimate
from halver.store.projects import Question
from halver.workspace import Workspace


class ClassGrade(BaseModel):
    precision: Estimate
    recall: Estimate
    share: Estimate = Field(description="Of the graded rows, corrected by the audit.")
    own_share: float = Field(description="Of the graded rows, by counting the column's labels.")


class Grade(BaseModel):
    accuracy: Estimate
    classes: dict[str, ClassGrade]
    rows: int = Field(description="Those that were graded.")
    without_label: int = Field(description="Rows left out, since their cell names no class.")
    not_audited: int = Field(description="Rows left out, such as those added after the audit.")
    cut: float | None = Field(description="In a column of scores, those from here up are a `1`.")


def of_column(workspace: Workspace, question: Question, number: int, column: str) -> Grade:
    audited, classes = population.of_audit(workspace, question, number), question.classes
    labels = column_labels.read(workspace, question, column)
    graded = audited.among(labels.places[audited.positions] != NO_CLASS)
    if not len(said := labels.places[graded.positions]):
        raise UserError(f"The column “{labels.column}” labels none of the audited rows.")
    marks = grading.grade(said, graded.verdicts, graded.seen, len(classes))
    own_shares = np.bincount(said, minlength=len(classes)) / len(said)
    return Grade(
        accuracy=Estimate.of(marks.accuracy),
        classes={
            classes.exported(value): ClassGrade(
                **{name: Estimate.of(each) for name, each in found._asdict().items()}, own_share=own
            )
            for value, found, own in zip(classes.names, marks.classes, own_shares, strict=True)
        },
        rows=len(said),
        without_label=len(audited.positions) - len(said),
        not_audited=audited.left_out,
        cut=labels.cut,
    )
