"""Queries for the Documents page, by which a number leads to the documents behind it."""

from urllib.parse import urlencode

import numpy as np

from halver.results.audits.shares import Shares
from halver.results.table.names import ColumnNames
from halver.store.projects import Question


def label_query(question: Question, value: str | None = None) -> str:
    """Labelled by people, with this class or with any."""
    test = "!=" if value is None else f"={question.classes.exported(value)}"
    return _query(question.key + test)


def verdict_query(question: Question, value: str | None = None, *more: str) -> str:
    """Without a label, and with this verdict or with any."""
    verdict = [f"{question.key}_predicted={question.classes.exported(value)}"] if value else []
    return _query(f"{question.key}=", *verdict, *more)


def cell_query(question: Question, audit: int, answer: str, verdict: str) -> str:
    """One cell of an audit's confusion matrix."""
    return urlencode({"audit": audit, "answer": answer, "verdict": verdict})


def column_query(question: Question, column: str, *tests: str) -> str:
    """Filters call an uploaded column by another name where a result has its own."""
    uploaded = ColumnNames(question.project, [question]).uploaded
    name = next(name for name, original in uploaded.items() if original == column)
    return _query(*(name + test for test in tests))


def group_query(question: Question, shares: Shares, group: str | None) -> str:
    """Empty for a group that no filter describes."""
    if group is None or (shares.per and not group):
        return ""
    if not shares.per:
        return column_query(question, shares.column, f"={group}")
    first, after = (np.array([0, 1]) + np.datetime64(group)).astype("M8[D]")
    return column_query(question, shares.column, f">={first}", f"<={after - 1}")


def _query(*conditions: str) -> str:
    return urlencode({"where": conditions}, doseq=True)
