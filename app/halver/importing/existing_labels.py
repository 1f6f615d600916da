"""Stores the labels that came in files."""

import json
from collections import Counter

from sqlalchemy import ARRAY, Select, Text, func, insert, literal, select
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.formats.names import listing
from halver.formats.vocabulary import EXPORT_ID
from halver.importing import label_values
from halver.importing.first_pass import FirstPass
from halver.importing.plan import ImportPlan, LabelPlan
from halver.importing.updating import corrected_labels
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.store.answers import Answer, Kind, LabelRow, LabelState, Origin
from halver.store.base import now
from halver.store.classes import YES, Classes
from halver.store.people import User
from halver.store.projects import Project, Question

_BATCH = 50_000


def question_for(session: Session, project: Project, plan: LabelPlan) -> Question:
    if plan.question:
        return questions.with_key(session, project, plan.question)
    return questions.of_project(session, project)[0]


def with_question(session: Session, project: Project, plan: ImportPlan) -> ImportPlan:
    """An export's label column is named after the question that it answers."""
    exports = (file.columns for file in plan.files if file.columns.id == EXPORT_ID)
    keys = {question.key for question in questions.of_project(session, project)}
    named = next((columns.label for columns in exports if columns.label in keys), None)
    chosen = plan.labels.model_copy(update={"question": plan.labels.question or named})
    question_for(session, project, chosen)
    return plan.model_copy(update={"labels": chosen})


def check(session: Session, project: Project, plan: LabelPlan, found: FirstPass) -> None:
    """Find a value without a class before any row is stored."""
    names = _class_names(session, question_for(session, project, plan), plan, found)
    label_values.resolve(found.label_values, plan, Classes(names))


def store(
    session: Session, project: Project, plan: LabelPlan, found: FirstPass, lead: User | None
) -> list[str]:
    """Gives the summary's lines on the labels."""
    if not found.label_values.counts:
        return []
    question = questions.locked(session, question_for(session, project, plan))
    revision = question.revision
    if (names := _class_names(session, question, plan, found)) != question.class_names:
        questions.configure(session, question, QuestionSettings(classes=names))
    values = label_values.resolve(found.label_values, plan, question.classes)

    shared = {"question_id": question.id, "origin": Origin.IMPORTED}
    settled = {"state": LabelState.SETTLED, "since": revision, "revision": revision}
    given = {"kind": Kind.LABEL, "note": "", "created_at": now()}
    for start in range(0, len(found.labels), _BATCH):
        batch = [values[text] if text else None for text in found.labels[start : start + _BATCH]]
        rows = _as_rows(session, batch, found.first_position + start)
        for table, constants in [(Answer, shared | given), (LabelRow, shared | settled)]:
            columns = table.__table__.c
            filled = rows.add_columns(*(literal(v, columns[c].type) for c, v in constants.items()))
            session.execute(insert(table).from_select(["position", "value", *constants], filled))
    lines = _summary(question.classes, values, Counter(filter(None, found.labels)))
    if found.known_labels:
        known = found.known_labels.items()
        wanted = {position: value for position, text in known if text and (value := values[text])}
        lines += corrected_labels.store(session, question, wanted, lead)
    return lines


def _summary(classes: Classes, values: dict[str, str | None], counts: Counter[str]) -> list[str]:
    sizes: Counter[str | None] = Counter()
    for text, count in counts.items():
        sizes[values[text]] += count
    lines = []
    if by_class := ", ".join(f"{sizes[v]:,} “{name}”" for v, name in classes if sizes[v]):
        lines.append(f"Labels taken: {sizes.total() - sizes[None]:,}. They are done: {by_class}.")
    yes = [text for text in values if values[text] == YES]
    if classes.are_two and yes not in ([], [YES]):
        lines.append(f"The yes, which exports write as 1: {listing(yes)}.")
    if sizes[None]:
        lines.append(f"Values that are no label: {sizes[None]:,}. Those are open.")
    return lines


def _as_rows(session: Session, values: list[str | None], first: int) -> Select[int, str]:
    """Positions and values. The database unpacks them, since other writers wait meanwhile."""
    if session.get_bind().dialect.name == "sqlite":
        each = func.json_each(json.dumps(values)).table_valued("key", "value")
    else:
        listed = func.unnest(literal(values, ARRAY(Text)))
        each = listed.table_valued("value", with_ordinality="key").render_derived()
        first -= 1  # Postgres counts from 1
    query = select(each.c.key + first, each.c.value)
    return query.where(each.c.value != "").order_by(each.c.key)


def _class_names(
    session: Session, question: Question, plan: LabelPlan, found: FirstPass
) -> list[str]:
    if not plan.as_classes:
        if plan.yes_value is not None:
            raise UserError("A yes can be chosen only where the values are made the classes.")
        return question.class_names
    if session.scalar(select(select(Answer).filter_by(question_id=question.id).exists())):
        raise UserError("The question has answers already, so a file cannot replace its classes.")
    return label_values.classes_from(found.label_values.counts, plan)
